import { refuse } from '../../protocol/save-refusals.ts';
import { pictureOf } from './answers.ts';
import { isAnswered } from './requests.ts';
import type { PageRequest } from './requests.ts';
import type { PagePicture } from './probe/reports.ts';
import type { TabSave } from './tab-save.ts';

const PLACEHOLDER =
  /placeholder|platzhalter|no[-_]?(?:image|preview|scan)|not[-_]?(?:found|available)|unavailable|nedostupn/i;
const MOST_COMPARED = 20;

const fileName = (url: string): string => new URL(url).pathname.split('/').at(-1) ?? '';

/**
 * The request that brought the bytes of a `blob:`. A blob that no server sent is something that the page
 * has made, such as a copy of its canvas, and no scan.
 */
async function originOfBlob(save: TabSave, url: string): Promise<PageRequest> {
  const { requests } = save.tab;
  const blob = requests.outcomeOf(url);
  const shown = blob && (await save.bodyOf(blob));
  if (!shown?.body) throw refuse.unreadable();
  const fetched = requests
    .all()
    .filter(
      (request) =>
        /XHR|Fetch/.test(request.kind) && isAnswered(request) && !/json|html/.test(request.mimeType ?? ''),
    );
  for (const request of fetched.reverse().slice(0, MOST_COMPARED)) {
    if ((await save.bodyOf(request))?.body === shown.body) return request;
  }
  throw refuse.unknownViewer();
}

/** Hands over the bytes of a whole image as its server sent them. Returns its address. */
export async function takeWhole(save: TabSave, { key }: PagePicture): Promise<string> {
  if (!/^(?:https?|blob):/.test(key)) throw refuse.unknownViewer();
  const { requests } = save.tab;
  const request = key.startsWith('blob:') ? await originOfBlob(save, key) : requests.outcomeOf(key);
  if (!request) throw refuse.unreadable();
  if (request.urls.some((url) => PLACEHOLDER.test(fileName(url)))) throw refuse.placeholder();
  const bytes = await pictureOf(save, request, 'image');

  // Some servers send whichever image the session is at, always under one address.
  for (const other of requests.of(key).filter((each) => each !== request && isAnswered(each))) {
    const earlier = await save.bodyOf(other);
    if (earlier?.body && earlier.body !== bytes) throw refuse.pagedOn();
  }
  await save.sendBytes(0, bytes);
  // Of a PDF, the fragment names the page.
  return (request.urls[0] ?? key) + (/#page=\d+$/.exec(key)?.[0] ?? '');
}
