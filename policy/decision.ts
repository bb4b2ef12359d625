import { parseAddress, samePage } from './address.ts';
import type { Address } from './address.ts';
import { forbiddingPattern } from './forbidden-path.ts';
import { looksLikeImage } from './image-address.ts';
import { count, limitsFor } from './pace.ts';
import type { PaceSettings, Tally } from './pace.ts';
import { needsPermission } from './permission.ts';
import type { Permission } from './permission.ts';
import { robotsClosingRule } from './robots.ts';
import type { SiteProfile } from './site-profile.ts';
import type { Ruling, VerdictCode, Way } from './verdict.ts';
import { webRefusal } from './web-access.ts';
import type { WebAccess } from './web-access.ts';

const TERMS_FETCHES_A_DAY = 3;

export interface Request {
  url: string;
  way: Way;
  /** Known to be an image, whatever the address looks like. */
  image?: boolean;
  /** Reaches no server, or continues a request already counted: judged, but not paced. */
  uncounted?: boolean;
  /** A tile that a save asks for. Only the archive's own pace holds for it. */
  tile?: boolean;
}

/** All that the decision needs to know about one site. */
export interface SiteState {
  /** The human has stopped the agent. */
  stopped: boolean;
  profile: SiteProfile;
  permission: Permission | undefined;
  /** The address is one of our own loopback pages. */
  isBridge: boolean;
  /** Undefined outside a research. */
  web: WebAccess | undefined;
  termsFetchesToday: number;
  tally: Tally;
  pace: PaceSettings;
  /** Nobody is there to be asked. */
  unattended: boolean;
  /** The chosen agent is one that can save scans through the browser. It changes only the advice. */
  savesByBrowser: boolean;
}

export interface JudgedRequest extends SiteState {
  address: Address;
  way: Way;
  isImage: boolean;
  isTile: boolean;
  uncounted: boolean;
}

type Row = (judged: JudgedRequest) => Ruling | false | undefined;

const deny = (code: VerdictCode, rule?: string): Ruling => ({ outcome: 'deny', code, rule });

/** Whether rows 6 to 12 would close the page if its site were not forbidden. */
function closedAnyway(judged: JudgedRequest): boolean {
  const tier = judged.profile.sources.some((source) => source.tier === 'manual') ? 'manual' : 'unknown';
  return ROWS.some((row) => row({ ...judged, profile: { ...judged.profile, tier } }));
}

function termsOrRobots(judged: JudgedRequest): Ruling | undefined {
  const { address, profile, termsFetchesToday } = judged;
  if (address.path === '/robots.txt' && address.query === '')
    return { outcome: 'allow', code: 'robots-file' };
  const isAmong = (pages: string[]): boolean =>
    pages.map(parseAddress).some((page) => page && samePage(page, address));
  // Anyone may forbid a site and name its terms, and that must open no page that was closed.
  const isTerms =
    isAmong(profile.shippedTermsPages) || (isAmong(profile.termsPages) && !closedAnyway(judged));
  if (!isTerms) return undefined;
  if (termsFetchesToday >= TERMS_FETCHES_A_DAY) return deny('terms-limit');
  return { outcome: 'allow', code: 'terms-page' };
}

function robotsPath({ profile, address }: JudgedRequest): Ruling | undefined {
  const rule = profile.robots.map((copy) => robotsClosingRule(copy, address)).find(Boolean);
  return rule === undefined ? undefined : deny('robots-path', rule);
}

function counting(judged: JudgedRequest): Ruling {
  const { profile, permission, tally, way } = judged;
  const byPermission = needsPermission(profile) && way !== 'fetch' && permission?.way === opener(way);
  const limits = limitsFor(
    profile,
    { way, byPermission, sessionRequests: tally.sessionRequests, isTile: judged.isTile },
    judged.pace,
  );
  const next = count(tally, limits, way);
  if (judged.uncounted && next.code !== 'resting') return { outcome: 'allow', code: 'ok' };
  if (next.code !== 'ok') return { ...deny(next.code), retryInMs: next.retryAt - tally.now };

  const slot = { waitMs: next.slot - tally.now, gapMs: limits.gapMs, crowded: limits.crowded };
  if (next.overSessionLimit) {
    const mayAsk = !judged.unattended && tally.beyondLimit === 'unasked';
    return mayAsk ? { outcome: 'ask', code: 'session-limit', ...slot } : deny('session-limit');
  }
  const confirm = way === 'fetch' && judged.web?.askFetch === true;
  if (slot.waitMs > 0) return { outcome: 'wait', code: 'pace', confirm, ...slot };
  return confirm ? { outcome: 'ask', code: 'confirm', ...slot } : { outcome: 'allow', code: 'ok', ...slot };
}

/** The permission that opens a way to images. */
function opener(way: Way): Permission['way'] {
  return way === 'download' ? 'slow' : 'browser';
}

/** Rows 2 to 12 of the table in docs/reference/rules.md. The first that fits decides. */
const ROWS: Row[] = [
  // 2: our own control surfaces
  ({ isBridge }) => isBridge && deny('bridge'),
  // 3: outside the research's web access
  ({ way, web, address }) => {
    const code = way === 'fetch' && web && webRefusal(web, address.host);
    return code && deny(code);
  },
  // 4: of a forbidden site, robots.txt and the terms may be read
  (judged) => judged.profile.tier === 'forbidden' && judged.way === 'fetch' && termsOrRobots(judged),
  // 5: and nothing else
  ({ profile: { tier, decidedBy } }) =>
    tier === 'forbidden' && deny(decidedBy.kind === 'refusal' ? 'refused-client' : 'forbidden'),
  // 6: forbidden paths
  ({ profile, address }) => {
    const rule = forbiddingPattern(profile.forbiddenPaths, address);
    return rule !== undefined && deny('forbidden-path', rule);
  },
  // 7: by hand only
  ({ profile, permission }) =>
    (profile.tier === 'manual' || permission?.way === 'manual') && deny('manual-only'),
  // 8: a browser-only site admits nothing but a browser
  ({ profile, way }) => profile.browserOnly && way !== 'browser' && deny('browser-only'),
  // 9: and that only by permission
  ({ profile, permission }) =>
    profile.browserOnly && permission?.way !== 'browser' && deny('needs-permission'),
  // 10: single paths closed by robots.txt
  robotsPath,
  // 11: images of a site that is not allowed are never fetched
  ({ isImage, profile, way }) =>
    isImage && profile.tier !== 'allowed' && way === 'fetch' && deny('image-by-fetch'),
  // 12: and come on the other ways only by permission
  ({ isImage, profile, way, permission }) =>
    isImage && profile.tier !== 'allowed' && permission?.way !== opener(way) && deny('needs-permission'),
];

export interface Decision {
  ruling: Ruling;
  /** Undefined for what is no web address. */
  judged?: JudgedRequest;
}

/** Judges one request. `stateOf` is asked only for a web address. */
export function decide(request: Request, stateOf: (address: Address) => SiteState): Decision {
  const address = parseAddress(request.url);
  if (!address) return { ruling: rowOne(request) };

  const state = stateOf(address);
  const { way } = request;
  const isImage =
    request.image === true || way === 'download' || state.profile.isImageServer || looksLikeImage(address);
  const judged: JudgedRequest = {
    ...state,
    address,
    way,
    isImage,
    isTile: request.tile === true,
    uncounted: request.uncounted === true,
  };
  // 0: the human's Stop comes before every rule of a site
  if (state.stopped) return { ruling: deny('stopped'), judged };
  for (const row of ROWS) {
    const ruling = row(judged);
    if (ruling) return { ruling, judged };
  }
  // 13 to 15: counting, asking first, and otherwise yes
  return { ruling: counting(judged), judged };
}

/** 1: what is no web address */
function rowOne({ url, way }: Request): Ruling {
  if (way === 'browser' && url.trim().toLowerCase() === 'about:blank')
    return { outcome: 'allow', code: 'ok' };
  return deny(/^\s*chrome-extension:/i.test(url) ? 'bridge' : 'bad-address');
}
