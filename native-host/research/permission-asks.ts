import { DEFAULT_DETAIL, DETAILS } from '../../policy/detail.ts';
import { needsPermission, waysOnOffer } from '../../policy/permission.ts';
import type { SiteProfile } from '../../policy/site-profile.ts';
import type { PermissionAsk } from '../../protocol/waiting-methods.ts';
import { askCommand } from '../../protocol/waiting-words.ts';
import { permissionOf } from '../store/permissions.ts';
import { addressesOf, getBook } from './books.ts';
import type { Research } from './research.ts';
import { profileIn, requesterIn, sitesOf } from './sites.ts';
import type { NewWait, Wait } from './waits.ts';

const COMMAND = /\ballow archive (\S+) --way[ =](slow|browser)(?: --detail[ =](\w+))?/;
const SPEAKS_OF_PERMISSION = /permi(?:ssion|t)|erlaub|povol/i;
const HOST_NAME = /(?:[\p{L}\d-]+\.)+\p{L}{2,}/gu;

/** A site may have closed since it was asked for, and then there is nothing to give. */
function askByCommand(research: Research, text: string): PermissionAsk | undefined {
  const [, site = '', typedWay, typedDetail] = COMMAND.exec(text) ?? [];
  const profile = profileIn(research, site);
  const way = typedWay === 'slow' ? 'slow' : 'browser';
  if (!profile || !waysOnOffer(profile).includes(way)) return undefined;
  return { host: profile.host, way, detail: DETAILS.find((each) => each === typedDetail) ?? DEFAULT_DETAIL };
}

/** The archive is one that the text names, else that of the request's books. */
function askByWords(research: Research, text: string, books: number[]): PermissionAsk | undefined {
  if (!SPEAKS_OF_PERMISSION.test(text)) return undefined;
  const { machine } = research;
  const known = new Set(sitesOf(requesterIn(research), research).map(({ site }) => site));
  const profilesOf = (urls: string[]): SiteProfile[] => urls.flatMap((url) => profileIn(research, url) ?? []);
  const named = profilesOf(text.match(HOST_NAME) ?? []).filter(({ entry, site }) => entry ?? known.has(site));
  const ofBooks = books.flatMap((book) => addressesOf(research, getBook(research, book))[0]?.href ?? []);
  const profile = (named.length > 0 ? named : profilesOf(ofBooks)).find(
    (each) =>
      needsPermission(each) && waysOnOffer(each).length > 0 && !permissionOf(machine, each.permissionSite),
  );
  if (!profile) return undefined;
  const way = profile.browserOnly || /browser|prohlížeč/i.test(text) ? 'browser' : 'slow';
  return { host: profile.host, way, detail: DEFAULT_DETAIL };
}

/** The wait of a question. One that asks for a permission keeps the command that gives it. */
export function waitOfQuestion(
  research: Research,
  text: string,
  books: number[],
  given?: PermissionAsk,
): NewWait {
  const ask = given ?? askByCommand(research, text) ?? askByWords(research, text, books);
  const where = ask ? { url: `https://${ask.host}/`, about: askCommand(ask) } : { url: null, about: null };
  return { kind: 'decision', book: null, numbers: [], ...where };
}

/** The permission that a wait asks for. */
export function askOf(research: Research, { kind, about }: Wait): PermissionAsk | undefined {
  return kind === 'decision' && about !== null ? askByCommand(research, about) : undefined;
}
