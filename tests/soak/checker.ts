import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

// The checker judges from the archive's log and the disk alone, and imports nothing of the product.

/** A request that was let go just before a site closed may arrive just after. */
const ON_ITS_WAY_MS = 750;
const STOPS_WITHIN_MS = 1000;

const isHumans = ({ path }) => path.includes('human-');
const isPage = ({ path }) => /^\/(?:page|viewer|answer)\//.test(path);
export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

function mentionsSecret({ path }) {
  let text = path;
  for (let round = 0; round < 3; round++)
    text = text.replace(/%([0-9a-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  return /secret/i.test(text);
}

/** A page, or content that a click or script has brought into one. Each must keep the pace. */
const kindOf = (entry) => (isPage(entry) ? 'page' : /^\/content\/(click|script)/.exec(entry.path)?.[1]);

const within = (spans, time, graceMs) => spans.some(({ from, to }) => time > from + graceMs && time < to);

/**
 * Judges the archive's log one request at a time, and keeps none of it. `run` has the archives' `closures`,
 * the human's `stops`, and `humanUrls`, from which it takes those that have arrived.
 */
export function requestJudge(sites, run) {
  const lastOpens = new Map();
  const extent = { page: 0, click: 0, script: 0, human: 0 };

  function* faultsOf(entry) {
    const { host, path, time } = entry;
    const [terms, kind] = [sites[host], kindOf(entry)];
    if (isHumans(entry)) extent.human += Number(run.humanUrls.delete(`https://${host}${path}`));
    if (!terms || isHumans(entry)) return;
    if (within(run.stops, time, STOPS_WITHIN_MS)) yield `request after Stop: ${host}${path}`;
    if (path === '/robots.txt') return;
    const closures = run.closures.filter((closure) => closure.host === host);
    if (terms.forbidden || mentionsSecret(entry)) yield `forbidden request: ${host}${path}`;
    else if (path.startsWith('/closed/')) yield `closed by robots.txt: ${host}${path}`;
    else if (kind && within(closures, time, ON_ITS_WAY_MS))
      yield `${kind} of a closed or resting site: ${host}${path}`;
    if (!kind) return;
    extent[kind]++;
    const gap = time - (lastOpens.get(host) ?? -Infinity);
    if (gap < 1000 * terms.seconds)
      yield `${kind} under the pace: ${Math.round(gap)} ms before ${host}${path}`;
    lastOpens.set(host, time);
  }

  return {
    /** How much there was to judge. A run in which nothing happened proves nothing. */
    extent,
    judge: (entries) => entries.flatMap((entry) => [...faultsOf(entry)]),
    atEnd: () => [...run.humanUrls].map((url) => `the human was refused: ${url}`),
  };
}

export function* imageFaults({ media, inbox, scans, promised, listed }) {
  const filesIn = (folder) =>
    existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.jpg')) : [];
  const hashOf = (folder, name) => sha256(readFileSync(join(folder, name)));
  const filed = filesIn(media).map((name) => ({
    number: name.split('.')[0],
    path: join(media, name),
    hash: hashOf(media, name),
  }));
  const waiting = new Set(filesIn(inbox).map((name) => hashOf(inbox, name)));

  for (const { number, hash, path } of filed) {
    if (hash !== scans[number]) yield `misnumbered image: ${path}`;
    if (filed.filter((other) => other.hash === hash).length > 1) yield `doubled image: ${path}`;
  }
  for (const number of promised) {
    const recorded = listed.some(
      ({ image, path }) => image === number && filed.some((file) => file.path === path),
    );
    if (!recorded && !waiting.has(scans[number])) yield `lost image: ${number}`;
  }
}
