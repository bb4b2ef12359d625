import { step, tell } from '../../../policy/advice.ts';
import { outranks } from '../../../policy/numbered-by.ts';
import { partsOf } from '../../../protocol/capture.ts';
import { StromError } from '../../../protocol/errors.ts';
import type { BrowserLink } from '../../net/browser-link.ts';
import { downloadsFolder } from '../../store/downloads-folder.ts';
import { duplicateIn, evidenceAgainst } from '../intake/conflicts.ts';
import { findDownload, HELD_BACK_MS } from '../intake/downloads.ts';
import { sha256Of } from '../intake/sha256.ts';
import { verifyImage } from '../intake/verify.ts';
import { expectDownload, noteDownloadHeldBack } from '../../research/expected-downloads.ts';
import type { Download } from '../../research/expected-downloads.ts';
import { formatId } from '../../research/ids.ts';
import { heldImage, imagesWithHash } from '../../research/images.ts';
import type { Research } from '../../research/research.ts';
import { waitAlsoFor } from '../../research/waits.ts';
import type { SavedFile } from './saved.ts';
import type { Taken } from './take.ts';

const LOOK_AGAIN_MS = 100;

/** Where the download is: still in Downloads, or already filed by the host's watcher. */
async function whereIs(research: Research, download: Download): Promise<string | undefined> {
  const found = await findDownload(research, download);
  if (found) return found.file.path;
  const filed = heldImage(research, download.book, download.number);
  return filed?.sha256 === download.sha256 ? research.path(filed.path) : undefined;
}

function heldBack(research: Research, download: Download): StromError {
  const site = noteDownloadHeldBack(research, download);
  return new StromError(
    'held-back',
    `The browser held back image ${download.number}: after 5 s it is not in ${downloadsFolder(research.machine)}.`,
    tell`Ask the human to allow ${site} to download multiple files, once, at the right of the address bar. Then: ${step('media.inbox')}`,
  );
}

/** Has the page download the image as `strom-T0001-40.jpg`, for the intake to file. */
export async function saveToDownloads(
  research: Research,
  link: BrowserLink,
  { bytes, source, numberedBy, tabId }: Taken,
  { task, book, number }: Pick<Download, 'task' | 'book' | 'number'>,
): Promise<SavedFile> {
  const { extension, width, height } = await verifyImage(bytes);
  const sha256 = sha256Of(bytes);
  const held = imagesWithHash(research, sha256).filter(
    (twin) => twin.superseded === null && !outranks({ numberedBy }, twin),
  );
  const refusal =
    duplicateIn(held, { book, number }) ??
    evidenceAgainst(research, { book }, { number, numberedBy, sha256 });
  if (refusal) throw refusal;

  const name = `strom-${formatId('T', task)}-${number}.${extension}`;
  const download = { name, task, book, number, numberedBy, sha256, source };
  let path = await whereIs(research, download);
  const parts = path === undefined ? partsOf(bytes.toString('base64')) : [];
  for (const [index, base64] of parts.entries())
    await link.call('save.download', { tabId, name, base64, index, last: index === parts.length - 1 });
  expectDownload(research, download);
  waitAlsoFor(research, task, { book, numbers: [number] });

  for (let waited = 0; path === undefined; waited += LOOK_AGAIN_MS) {
    if (waited >= HELD_BACK_MS) throw heldBack(research, download);
    await research.machine.clock.sleep(LOOK_AGAIN_MS);
    path = await whereIs(research, download);
  }
  return { path, sha256, width, height };
}
