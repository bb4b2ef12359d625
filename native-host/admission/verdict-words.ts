import { DOWNLOAD_IMAGES, step, tell, WAIT_FOR_IMAGES, waitForCheck, piecesOf } from '../../policy/advice.ts';
import type { Advice } from '../../policy/advice.ts';
import type { JudgedRequest, Request } from '../../policy/decision.ts';
import { CROWDED_AFTER, sessionLimitOf } from '../../policy/pace.ts';
import { waysOnOffer } from '../../policy/permission.ts';
import type { Source, SourceKind } from '../../policy/site-profile.ts';
import { STOPPED } from '../../policy/stop.ts';
import type { Ruling, Verdict } from '../../policy/verdict.ts';
import { duration, excerpt } from '../../policy/words.ts';

const SOURCE_WORDS: Record<SourceKind, string> = {
  list: 'the list of archives',
  'own-list': "the user's own list of archives",
  record: "the research's record of the archive",
  human: "the human's word",
  seen: 'the strictest tier seen for it on this computer',
  robots: 'its robots.txt, which closes the whole site',
  'robots-unreadable': 'its robots.txt, which cannot be read just now',
  reservation: 'its reservation against use by AI',
  challenge: 'the check for a human with which it met our client',
  'image-server': 'its image server, which is closed',
  refusal: 'its refusal of our client',
  none: 'the lack of any word on its terms',
};

const CAUSE_WORDS: Record<NonNullable<Source['cause']>, string> = {
  'content-signal': 'Content-Signal: ai-input=no',
  tdm: 'tdm-reservation: 1',
  noai: 'noai',
  certificate: 'its certificate could not be verified',
  name: 'its name was not found',
  'time-out': 'it did not answer in time',
  connection: 'the connection failed',
  server: 'its server answered with an error',
  check: 'it answered with a check for a human',
  redirect: 'it redirects to where strom may not follow',
  failed: 'it gave no usable answer',
};

export function describeSource(source: Pick<Source, 'kind' | 'termsUrl' | 'checked' | 'cause'>): string {
  const notes = [
    source.cause && CAUSE_WORDS[source.cause],
    source.termsUrl,
    source.checked && `checked ${source.checked}`,
  ].filter(Boolean);
  return SOURCE_WORDS[source.kind] + (notes.length > 0 ? ` (${notes.join(', ')})` : '');
}

const BY_HAND = tell`Let the human save the images: ${WAIT_FOR_IMAGES}`;

function anotherWay({ address }: JudgedRequest): Advice {
  const record = step('search.add', { result: 'inconclusive' }, { query: '"<what you sought>"' });
  return tell`Try another source first. Then record it: ${record}; if the page is still needed: ${waitForCheck(address.href)}`;
}

/** Names only a way that this agent could take to the site's images. */
function askForPermission({ profile, way, permission, savesByBrowser }: JudgedRequest): Advice {
  const byDownloader = waysOnOffer(profile).includes('slow');
  if (savesByBrowser && permission?.way === 'browser')
    return tell`Use the browser: ${step('media.save', {}, { task: '<task>', image: '<number>', at: '<address>' })}`;
  if (byDownloader && permission?.way === 'slow') return tell`Use the downloader: ${DOWNLOAD_IMAGES}`;
  if (!byDownloader && !savesByBrowser) return BY_HAND;
  const wanted = byDownloader && (way === 'download' || !savesByBrowser) ? 'slow' : 'browser';
  const permit = step('allow.archive', { host: profile.permissionSite, way: wanted });
  return tell`Ask the human: ${permit}; or let them save the images: ${WAIT_FOR_IMAGES}`;
}

function crowdedAdvice({ profile, permission }: JudgedRequest): Advice {
  const paced = `After ${CROWDED_AFTER} requests in a session this site is paced.`;
  // There the downloader would be refused.
  if (profile.browserOnly || (profile.tier !== 'allowed' && permission?.way === 'browser')) return paced;
  return tell`${paced} For images use the downloader: ${DOWNLOAD_IMAGES}`;
}

/** `--sites` takes the place of the list, so the advice has to repeat it. */
function addSite({ web, address }: JudgedRequest): Advice {
  const present = web && web.sites !== 'all' ? web.sites.filter((line) => line !== address.host) : [];
  return present.length > 20
    ? step('web.config', {}, { sites: `<the present list>,${address.host}` })
    : step('web.config', { sites: [...present, address.host].join(',') });
}

function lowerCased(advice: Advice): Advice {
  const [first = '', ...rest] = piecesOf(advice);
  return {
    pieces: [typeof first === 'string' ? first.charAt(0).toLowerCase() + first.slice(1) : first, ...rest],
  };
}

/** A site whose robots.txt gives no answer is most often just down, and then needs no permission. */
export function unreadableSite(
  name: string,
  cause: Source['cause'],
  otherwise: Advice,
): [reason: string, advice: Advice] {
  const why = `its robots.txt cannot be read just now (${CAUSE_WORDS[cause ?? 'failed']}), and until then it counts as browser-only.`;
  // Waiting mends neither of these.
  if (cause === 'certificate' || cause === 'check') return [`${name} is closed to strom: ${why}`, otherwise];
  const first = cause === 'name' ? 'Check the address and the connection, and try' : 'Try';
  return [
    `${name} may be down: ${why}`,
    tell`${first} again in five minutes. If it stays so: ${lowerCased(otherwise)}`,
  ];
}

function wordsFor(judged: JudgedRequest, ruling: Ruling): [reason: string, advice: Advice] {
  const { profile, address } = judged;
  const name = profile.entry ? `${profile.entry.name} (${address.host})` : address.host;
  const by = describeSource(profile.decidedBy);
  const browserOnlyBy = describeSource(profile.browserOnlyBy ?? profile.decidedBy);
  const later = `Try again in ${duration(ruling.retryInMs ?? 0)}, and do other work meanwhile. The task stays open: it needs no wait.`;
  const rule = excerpt(ruling.rule ?? '');
  const crowded = ruling.crowded ? crowdedAdvice(judged) : '';

  const closedForNow = profile.browserOnlyBy?.kind === 'robots-unreadable';
  if (closedForNow && (ruling.code === 'browser-only' || ruling.code === 'needs-permission'))
    return unreadableSite(name, profile.browserOnlyBy?.cause, askForPermission(judged));

  switch (ruling.code) {
    case 'stopped':
      return [STOPPED.message, STOPPED.hint];
    case 'bad-address':
    case 'bridge':
      return [
        `This page belongs to strom and is for the human alone.`,
        tell`Use the strom commands: ${step('guide')}`,
      ];
    case 'web-off':
      return [
        'Web fetch is switched off for this research.',
        tell`Ask the human: ${step('web.config', { fetch: 'on' })}`,
      ];
    case 'not-on-allow-list':
      return [
        `${address.host} is not on this research's list of sites.`,
        tell`Ask the human to add it: ${addSite(judged)}`,
      ];
    case 'private-address':
      return [
        `${address.host} is not a public address.`,
        tell`Ask the human to list it by name: ${addSite(judged)}`,
      ];
    case 'robots-file':
      return [`${name} forbids automatic access, but its robots.txt may be read.`, ''];
    case 'terms-page':
      return [`${name} forbids automatic access, but its terms may be read three times a day.`, ''];
    case 'terms-limit':
      return [`The terms of ${name} have been read three times in the last day.`, anotherWay(judged)];
    case 'forbidden':
      return [`${name} forbids automatic access, by ${by}.`, anotherWay(judged)];
    case 'refused-client':
      return [`${name} has refused our client on two days, so it counts as forbidden.`, anotherWay(judged)];
    case 'forbidden-path':
      return [`${name} closes ${rule} to everything automatic; no permission opens it.`, BY_HAND];
    case 'manual-only':
      return [
        profile.tier === 'manual'
          ? `${name} may be used by hand only, by ${by}.`
          : `The human has chosen to use ${name} by hand only.`,
        BY_HAND,
      ];
    case 'browser-only':
      return [`${name} admits only a browser, by ${browserOnlyBy}.`, askForPermission(judged)];
    case 'needs-permission':
      return [
        profile.browserOnly
          ? `${name} admits the agent's browser only with the human's permission, by ${browserOnlyBy}.`
          : `Images of ${name} need the human's permission: it is ${profile.tier}, by ${by}.`,
        askForPermission(judged),
      ];
    case 'robots-path':
      return [`The robots.txt of ${name} closes ${rule}.`, anotherWay(judged)];
    case 'image-by-fetch':
      return [
        `Images of ${name} are never fetched: it is ${profile.tier}, by ${by}.`,
        askForPermission(judged),
      ];
    case 'resting':
      return [`${name} turned a request away and is being left in peace.`, later];
    case 'hourly-limit':
      return [`${name} has had all its requests for this hour.`, later];
    case 'busy':
      return [`The next free slot for ${name} is more than 30 s away.`, later];
    case 'session-limit':
      return [
        `This session has made ${judged.tally.sessionRequests} requests to ${name}, which is its limit.`,
        ruling.outcome === 'ask'
          ? 'Approve to lift the limit for this site until the session ends.'
          : tell`Note how far you came and leave the task open: a new session starts afresh. Only the human raises the limit: ${step('allow.host', { host: sessionLimitOf(judged.pace).domain ?? profile.site }, { perSession: '<number>' })}`,
      ];
    case 'pace':
      return [`The next slot for ${name} is in ${duration(ruling.waitMs ?? 0)}.`, crowded];
    case 'confirm':
      return [`This research asks the human before each fetch: ${excerpt(address.href, 300)}`, crowded];
    case 'ok':
      return [`${name} is ${profile.tier}, by ${by}, and this request is within its rules.`, crowded];
  }
}

export function explain(judged: JudgedRequest, ruling: Ruling): Verdict {
  const { profile, address, way } = judged;
  const [reason, advice] = wordsFor(judged, ruling);
  const { site, tier, browserOnly, decidedBy } = profile;
  return { url: address.href, way, ...ruling, site, tier, browserOnly, source: decidedBy, reason, advice };
}

export function explainNonAddress({ url, way }: Request, ruling: Ruling): Verdict {
  const [reason, advice] =
    ruling.code === 'ok'
      ? ['An empty page asks no site for anything.', '']
      : ruling.code === 'bridge'
        ? [
            "The pages of browser extensions, strom's among them, are for the human alone.",
            tell`Use the strom commands: ${step('guide')}`,
          ]
        : [
            `"${excerpt(url)}" is not a web address.`,
            'Give a whole address, such as https://archive.example/book/1',
          ];
  const source: Source = { kind: 'none', tier: 'unknown', scope: '' };
  return { url, way, ...ruling, site: '', tier: 'unknown', browserOnly: false, source, reason, advice };
}
