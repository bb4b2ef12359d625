import { jpeg, pdfOf } from './saved-files.ts';

const COVER =
  'BT /F1 6 Tf 8 60 Td (State Archive, Lhota, baptisms 1784-1812) Tj 0 -12 Td (Copies for your own use only) Tj ET';

/** An archive's PDF: a cover sheet of text, and then one scan for each seed. */
export async function pdfWithCover(seeds) {
  const scans = await Promise.all(seeds.map(async (seed) => ({ jpeg: await jpeg(seed) })));
  return pdfOf([{ drawing: COVER }, ...scans]);
}
