import { kindOf } from '../intake/file-kind.ts';
import { scansIn } from '../intake/pages.ts';
import { Refusal } from '../intake/refusal.ts';

/** Where a viewer shows a page of a PDF, the browser sends the whole file, and its address names the page. */
export async function piecesOfScan(pieces: Buffer[], imageUrl: string): Promise<Buffer[]> {
  const [file] = pieces;
  const page = /#page=(\d+)$/.exec(imageUrl)?.[1];
  if (!file || page === undefined || kindOf(file) !== 'pdf') return pieces;
  for await (const { bytes } of scansIn(file, () => [Number(page)])) return [bytes];
  throw new Refusal('damaged');
}
