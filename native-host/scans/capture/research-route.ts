import { existsSync } from 'node:fs';
import { fileArrivals } from '../intake/filing.ts';
import type { Arrival } from '../intake/filing.ts';
import { Refusal } from '../intake/refusal.ts';
import type { RefusalCode } from '../intake/refusal.ts';
import { withStage } from '../intake/staging.ts';
import { verifyImage } from '../intake/verify.ts';
import { formatId } from '../../research/ids.ts';
import { heldImage } from '../../research/images.ts';
import type { Research } from '../../research/research.ts';
import type { SavedFile } from './saved.ts';
import type { Taken } from './take.ts';

interface Place extends Pick<Arrival, 'book' | 'region'> {
  number: string;
  replace: boolean;
}

/** Files the image in `media/`. `lastWord` comes after all the slow work, and by throwing leaves it unfiled. */
export async function saveToResearch(
  research: Research,
  { bytes, source }: Taken,
  { book, number, region, replace }: Place,
  lastWord: () => void,
): Promise<SavedFile & { woken: string[] }> {
  const { taken, refused, woken } = await withStage(research, async (stage) => {
    const pages = [{ number, scan: await stage.scan(await verifyImage(bytes)) }];
    lastWord();
    const held = heldImage(research, book, number, region);
    // A record whose file is gone must not keep out a scan that is no sharper.
    const givesWay = replace || (held !== undefined && !existsSync(research.path(held.path)));
    const arrival = { file: number, book, region, source, pages };
    return fileArrivals(research, stage, [arrival], givesWay ? 'replace' : 'sharper');
  });
  if (!taken[0]) throw new Refusal(refused[0]?.code as RefusalCode, refused[0]?.values);
  const { path, sha256, width, height } = taken[0];
  return { path: research.path(path), sha256, width, height, woken: woken.map((id) => formatId('T', id)) };
}
