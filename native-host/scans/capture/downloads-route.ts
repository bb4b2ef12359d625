import { readFile } from 'node:fs/promises';
import { parseAddress } from '../../../policy/address.ts';
import { partsOf } from '../../../protocol/capture.ts';
import { StromError } from '../../../protocol/errors.ts';
import type { BrowserLink } from '../../net/browser-link.ts';
import { downloadsFolder } from '../../store/downloads-folder.ts';
import { candidatesFor, expectDownload, HELD_BACK_MS } from '../intake/downloads.ts';
import type { Download } from '../intake/downloads.ts';
import { Refusal } from '../intake/refusal.ts';
import { sha256Of } from '../intake/staging.ts';
import { verifyImage } from '../intake/verify.ts';
import { formatId } from '../../research/ids.ts';
import { imagesWithHash } from '../../research/images.ts';
import type { Research } from '../../research/research.ts';
import { noteHeldBack, waitOf } from '../../research/waits.ts';
import type { SavedFile } from './saved.ts';
import type { Taken } from './take.ts';

const LOOK_AGAIN_MS = 100;

/** Where the download is: still in Downloads, or already filed by the host's watcher. */
async function whereIs(research: Research, download: Download): Promise<string | undefined> {
  for (const { path } of candidatesFor(research, download)) {
    const bytes = await readFile(path).catch(() => undefined);
    if (bytes && sha256Of(bytes) === download.sha256) return path;
  }
  const [filed] = imagesWithHash(research, download.sha256).filter(
    ({ number }) => number === download.number,
  );
  return filed && research.path(filed.path);
}

function heldBack(research: Research, { task, number, source }: Download): StromError {
  const site = parseAddress(source.url ?? '')?.host ?? '';
  const wait = waitOf(research, task);
  if (wait) noteHeldBack(research, wait, { number, site });
  return new StromError(
    'held-back',
    `The browser held back image ${number}: after 5 s it is not in ${downloadsFolder(research.machine)}.`,
    `Ask the human to allow ${site} to download multiple files, once, at the right of the address bar. Then: strom media add --inbox --waiting`,
  );
}

/** Has the page download the image as `strom-T0001-40.jpg`, for the intake to file. */
export async function saveToDownloads(
  research: Research,
  link: BrowserLink,
  { bytes, source, tabId }: Taken,
  { task, book, number }: Pick<Download, 'task' | 'book' | 'number'>,
  sent: () => void,
): Promise<SavedFile> {
  const { extension, width, height } = await verifyImage(bytes);
  const sha256 = sha256Of(bytes);
  const other = imagesWithHash(research, sha256).find(
    (image) => image.superseded === null && (image.book !== book || image.number !== number),
  );
  if (other) throw new Refusal('duplicate', { other: `${formatId('B', other.book)}:${other.number}` });

  const name = `strom-${formatId('T', task)}-${number}.${extension}`;
  const download = { name, task, book, number, sha256, source };
  let path = await whereIs(research, download);
  const parts = path === undefined ? partsOf(bytes.toString('base64')) : [];
  for (const [index, base64] of parts.entries())
    await link.call('save.download', { tabId, name, base64, index, last: index === parts.length - 1 });
  sent();
  expectDownload(research, download);

  for (let waited = 0; path === undefined; waited += LOOK_AGAIN_MS) {
    if (waited >= HELD_BACK_MS) throw heldBack(research, download);
    await research.machine.clock.sleep(LOOK_AGAIN_MS);
    path = await whereIs(research, download);
  }
  return { path, sha256, width, height };
}
