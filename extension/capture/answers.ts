import { MAX_SCAN_BYTES } from '../../policy/detail.ts';
import { isHumanCheckAnswer, isHumanCheckPage } from '../../policy/human-check.ts';
import type { StromError } from '../../protocol/errors.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import { sleep } from '../platform/sleep.ts';
import { headerOf, isAnswered } from './requests.ts';
import type { PageRequest } from './requests.ts';
import type { TabSave } from './tab-save.ts';

const LOGIN_ADDRESS = /log-?[io]n|sign-?in|anmeld|prihlas|logowanie|\/(?:sso|auth)\b/i;
/** The page tells that a request has failed, and the network with what status, in either order. */
const LATE_STATUS_MS = 500;

export function announcesTooMuch(request: PageRequest): boolean {
  return Number(headerOf(request, 'content-length')) > MAX_SCAN_BYTES;
}

const isFrontPage = (url: URL): boolean => url.pathname === '/' && url.search === '';

/** What the request for a page shows to be another page than was asked for. Its photograph is no scan. */
export function strayPage({ status = 200, mimeType, urls }: PageRequest): StromError | undefined {
  if (status >= 400) return refuse.otherPage(`answered ${status}`);
  const [asked, ...redirects] = urls.map((url) => new URL(url));
  const reached = redirects.at(-1);
  if (!asked || !reached || mimeType !== 'text/html') return undefined;
  if (LOGIN_ADDRESS.test(reached.pathname) && !LOGIN_ADDRESS.test(asked.pathname)) return refuse.loginPage();
  return isFrontPage(reached) && !isFrontPage(asked) ? refuse.otherPage('led to its front page') : undefined;
}

/** The page that a server sent where a picture was asked for, if it is one that we can name. */
export async function loginOrCheckIn(save: TabSave, request: PageRequest): Promise<StromError | undefined> {
  const { status, mimeType, urls } = request;
  if (status !== undefined && isHumanCheckAnswer(status, (name) => headerOf(request, name)))
    return refuse.humanCheck();
  if (
    urls.slice(1).some((url) => LOGIN_ADDRESS.test(new URL(url).pathname)) &&
    !mimeType?.startsWith('image/')
  )
    return refuse.loginPage();
  const answer = mimeType === 'text/html' ? await save.bodyOf(request) : undefined;
  const html = answer?.base64Encoded ? atob(answer.body.slice(0, 100_000)) : (answer?.body ?? '');
  if (isHumanCheckPage(html)) return refuse.humanCheck();
  return /type=["']?password/i.test(html) ? refuse.loginPage() : undefined;
}

/** Why a request brought no picture. */
export async function failureOf(
  save: TabSave,
  request: PageRequest,
  what: 'tile' | 'image',
): Promise<StromError> {
  await save.judge(request.urls);
  if (announcesTooMuch(request)) return refuse.tooManyBytes();
  if (request.state === 'failed' && request.status === undefined) await sleep(LATE_STATUS_MS);
  const { status, mimeType, urls } = request;
  const wall = await loginOrCheckIn(save, request);
  if (wall) return wall;
  if (mimeType === 'text/html' && (status ?? 200) === 200) return refuse.pageInstead();
  return refuse.answered(what, urls[0] ?? '', status === 200 ? undefined : status);
}

/** The bytes that a request brought, as base64, once every server on its way has been judged. */
export async function pictureOf(
  save: TabSave,
  request: PageRequest,
  what: 'tile' | 'image',
): Promise<string> {
  if (!isAnswered(request) || announcesTooMuch(request)) throw await failureOf(save, request, what);
  await save.judge(request.urls);
  const answer = await save.bodyOf(request);
  // The type that a server states proves nothing: scripts send scans as text/html, and error pages as image/jpeg.
  const isText =
    answer && (!answer.base64Encoded || atob(answer.body.slice(0, 200)).trimStart().startsWith('<'));
  if (request.mimeType === 'image/svg+xml') throw refuse.placeholder();
  if (answer?.body ? isText : request.mimeType === 'text/html') throw await failureOf(save, request, what);
  if (!answer?.body) throw refuse.unreadable();
  return answer.body;
}
