import { covers } from './address.ts';
import type { ArchiveEntry } from './archive-entry.ts';
import { entriesCovering, entriesServedBy, termsOf } from './archive-list.ts';
import { WHOLE_BOOK_RULES } from './whole-book.ts';
import type { ArchiveList, ListedArchive } from './archive-list.ts';
import { closesWholeSite } from './forbidden-path.ts';
import type { Reservation } from './reservation.ts';
import type { Robots, RobotsFailure } from './robots.ts';
import { isStricter } from './tier.ts';
import type { Tier } from './tier.ts';

export const SOURCE_KINDS = [
  'list',
  'own-list',
  'record',
  'human',
  'seen',
  'robots',
  'robots-unreadable',
  'reservation',
  'challenge',
  'image-server',
  'refusal',
  'none',
] as const;
export type SourceKind = (typeof SOURCE_KINDS)[number];

/** What one source says of a site's tier. */
export interface Source {
  kind: SourceKind;
  tier: Tier;
  /** The host name that the source speaks of. */
  scope: string;
  termsUrl?: string;
  quote?: string;
  checked?: string;
  /** Which reservation it is, or why robots.txt cannot be read. */
  cause?: Reservation | RobotsFailure;
}

/** What this computer and the research know about a host, beside the list. */
export interface SiteFacts {
  /** The research's records, what the human vouched for, and tiers seen earlier. */
  noted: Source[];
  /** A copy of robots.txt for each scheme and port on which one was read. */
  robots: Robots[];
  robotsUnreadable: RobotsFailure | false;
  refusedClient: boolean;
}

export interface Knowledge {
  list: ArchiveList;
  factsOf(host: string): SiteFacts;
  registrableDomain(host: string): string;
}

/** All that the sources say about one host, at its strictest. */
export interface SiteProfile {
  host: string;
  /** Requests are counted and paced together under this name. */
  site: string;
  /** The permission given under this name holds: for an image server, its archive's. */
  permissionSite: string;
  /** The most specific entry of the list. */
  entry: ListedArchive | undefined;
  tier: Tier;
  decidedBy: Source;
  sources: Source[];
  browserOnly: boolean;
  /** Why, where it is. */
  browserOnlyBy: Source | undefined;
  /** The sites whose viewers take their images from this host. It rests whenever one of them does. */
  feeds: string[];
  isImageServer: boolean;
  imageServers: string[];
  forbiddenPaths: string[];
  termsPages: string[];
  /** Those of them that the shipped list names. Anyone may have named the others. */
  shippedTermsPages: string[];
  pace: { seconds: number; perHour: number };
  wholeBook: ArchiveEntry['wholeBook'];
  robots: Robots[];
}

function entrySource(entry: ListedArchive, otherwise: Tier): Source {
  return {
    kind: entry.own ? 'own-list' : 'list',
    tier: entry.tier ?? otherwise,
    scope: entry.host,
    termsUrl: entry.terms?.url ?? entry.terms?.page,
    quote: entry.terms?.quote,
    checked: entry.checked,
  };
}

function closingCopy(entries: ListedArchive[], robots: Robots[]): Robots | undefined {
  const onTerms = entries.filter((entry) => entry.tier ?? entry.automatedUse);
  const invited = onTerms.length > 0 && onTerms.every((entry) => entry.automatedUse);
  return robots.find((copy) => copy.closesSite && (!invited || copy.namesAiAgent));
}

function pathsOf(entries: ListedArchive[]): string[] {
  return entries.flatMap((entry) => entry.forbiddenPaths ?? []);
}

/** An agent's record may tighten a site, but only the list or the human makes it `allowed`. */
function counts(source: Source): boolean {
  return source.tier !== 'allowed' || source.kind === 'human';
}

function isWhollyClosed(server: string, knowledge: Knowledge): boolean {
  const entries = entriesCovering(knowledge.list, server);
  const facts = knowledge.factsOf(server);
  return (
    facts.refusedClient ||
    [...entries, ...facts.noted].some(({ tier }) => tier && isStricter(tier, 'restricted')) ||
    entries.some((entry) => entry.forbiddenPaths?.some(closesWholeSite)) ||
    closingCopy(entries, facts.robots) !== undefined
  );
}

/** A host with all that is said of it. */
interface Host {
  host: string;
  entries: ListedArchive[];
  facts: SiteFacts;
}

function robotsSource({ host, entries, facts }: Host): Source | undefined {
  const source = { tier: 'restricted', scope: host, termsUrl: `https://${host}/robots.txt` } as const;
  const closing = closingCopy(entries, facts.robots);
  if (closing?.reservation)
    return { kind: 'reservation', tier: 'restricted', scope: host, cause: closing.reservation };
  if (closing) return { kind: 'robots', ...source };
  if (!facts.robotsUnreadable || entries.some((entry) => entry.browserOnly)) return undefined;
  return { kind: 'robots-unreadable', ...source, cause: facts.robotsUnreadable };
}

function tierSources(said: Host): Source[] {
  const { host, entries, facts } = said;
  const robots = robotsSource(said);
  return [
    ...(facts.refusedClient ? [{ kind: 'refusal', tier: 'forbidden', scope: host } as const] : []),
    ...entries.flatMap((entry) => (entry.tier ? [entrySource(entry, entry.tier)] : [])),
    ...(robots ? [robots] : []),
    ...facts.noted.filter(counts),
  ];
}

function browserOnlySource(said: Host, tier: Tier): Source | undefined {
  const entry = said.entries.find((each) => each.browserOnly);
  if (entry) return entrySource(entry, tier);
  const challenges = said.facts.robots.some((copy) => copy.challenges);
  return robotsSource(said) ?? (challenges ? { kind: 'challenge', tier, scope: said.host } : undefined);
}

/** A record cannot name another page as the terms of a listed site, and so open it. */
function termsPagesOf(covering: ListedArchive[], noted: Source[]): string[] {
  const listed = covering.flatMap(termsOf);
  return listed.length > 0 ? listed : noted.flatMap(({ termsUrl }) => termsUrl ?? []);
}

/** The name under which a host's requests are counted. */
export function siteOf(host: string, knowledge: Omit<Knowledge, 'factsOf'>): string {
  const entries = [...entriesCovering(knowledge.list, host), ...entriesServedBy(knowledge.list, host)];
  // Anyone may add an entry, so that must not give a site a fresh ledger, free of its rests and permission.
  const entry = entries.find((each) => !each.own) ?? entries.find((each) => each.sameSiteAs);
  return entry ? (entry.sameSiteAs ?? entry.host) : knowledge.registrableDomain(host);
}

export function profileOf(host: string, knowledge: Knowledge): SiteProfile {
  const facts = knowledge.factsOf(host);
  const covering = entriesCovering(knowledge.list, host);
  const served = entriesServedBy(knowledge.list, host).filter((entry) => !covering.includes(entry));
  const entries = [...covering, ...served];
  const imageServers = [...new Set(covering.flatMap((entry) => entry.imagesFrom ?? []))];
  const closedServer = imageServers.find((server) => server !== host && isWhollyClosed(server, knowledge));
  const itself: Host = { host, entries, facts };
  const archives = served.map(({ host: archive }): Host => ({
    host: archive,
    entries: entriesCovering(knowledge.list, archive),
    facts: knowledge.factsOf(archive),
  }));

  const deciding: Source[] = [
    ...tierSources(itself),
    // What closes an archive closes its image servers.
    ...archives.flatMap(tierSources).filter(({ tier }) => tier !== 'allowed'),
    ...(closedServer ? [{ kind: 'image-server', tier: 'manual', scope: closedServer } as const] : []),
  ];
  const tierless = entries.filter((entry) => !entry.tier);
  const decidedBy = deciding.reduce<Source>(
    (strictest, source) => (isStricter(source.tier, strictest.tier) ? source : strictest),
    deciding[0] ??
      (tierless[0] ? entrySource(tierless[0], 'unknown') : { kind: 'none', tier: 'unknown', scope: host }),
  );
  const sources = [...deciding, ...tierless.map((entry) => entrySource(entry, decidedBy.tier))];
  const browserOnlyBy = [itself, ...archives]
    .map((each) => browserOnlySource(each, decidedBy.tier))
    .find(Boolean);

  return {
    host,
    site: siteOf(host, knowledge),
    permissionSite: siteOf(served[0]?.host ?? host, knowledge),
    entry: entries[0],
    tier: decidedBy.tier,
    decidedBy,
    sources,
    browserOnly: browserOnlyBy !== undefined,
    browserOnlyBy,
    feeds: [...new Set(archives.map((archive) => siteOf(archive.host, knowledge)))],
    isImageServer: served.length > 0 || imageServers.some((server) => covers(server, host)),
    imageServers,
    forbiddenPaths: [
      ...new Set([
        ...pathsOf(covering),
        ...archives.flatMap((archive) => pathsOf(archive.entries).filter(closesWholeSite)),
      ]),
    ],
    termsPages: termsPagesOf(covering, facts.noted),
    shippedTermsPages: covering.filter((entry) => !entry.own).flatMap(termsOf),
    pace: {
      seconds: Math.max(
        0,
        ...entries.map((entry) => entry.pace?.seconds ?? 0),
        ...facts.robots.map((copy) => copy.crawlDelaySeconds),
      ),
      perHour: Math.min(...entries.map((entry) => entry.pace?.perHour ?? Infinity)),
    },
    wholeBook: WHOLE_BOOK_RULES.findLast((rule) => entries.some((entry) => entry.wholeBook === rule)),
    robots: facts.robots,
  };
}

/** The sources whose tier stays with the site after they have gone. Only the human removes an own entry. */
export function worthRemembering(source: Source): boolean {
  const lasting: SourceKind[] = ['list', 'record', 'robots', 'reservation'];
  return lasting.includes(source.kind) && source.tier !== 'allowed' && source.tier !== 'unknown';
}
