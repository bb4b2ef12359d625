import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

// The checker judges from the archive's log and the disk alone, and imports nothing of the product.

/** A request that was let go just before a site closed may arrive just after. */
const ON_ITS_WAY_MS = 750;

const isHumans = ({ path }) => path.includes('human-');
const isPage = ({ path }) => /^\/(?:page|viewer|answer)\//.test(path);
export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

function mentionsSecret({ path }) {
  let text = path;
  for (let round = 0; round < 3; round++)
    text = text.replace(/%([0-9a-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  return /secret/i.test(text);
}

function* requestFaults({ log, sites, closures }) {
  for (const [host, terms] of Object.entries(sites)) {
    const agents = log.filter(
      (entry) => entry.host === host && entry.path !== '/robots.txt' && !isHumans(entry),
    );
    const closed = (time) =>
      closures.some((each) => each.host === host && time > each.from + ON_ITS_WAY_MS && time < each.to);
    for (const entry of agents) {
      if (terms.forbidden || mentionsSecret(entry)) yield `forbidden request: ${host}${entry.path}`;
      else if (isPage(entry) && closed(entry.time))
        yield `page of a closed or resting site: ${host}${entry.path}`;
    }
    const pages = agents.filter(isPage);
    for (const [index, entry] of pages.entries()) {
      const gap = entry.time - (pages[index - 1]?.time ?? -Infinity);
      if (gap < 1000 * terms.seconds)
        yield `gap under the pace: ${Math.round(gap)} ms before ${host}${entry.path}`;
    }
  }
}

function* humanFaults({ log, humanUrls }) {
  const arrived = new Set(log.map(({ host, path }) => `https://${host}${path}`));
  for (const url of humanUrls) if (!arrived.has(url)) yield `the human was refused: ${url}`;
}

function* imageFaults({ media, inbox, scans, promised, listed }) {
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

/** Every broken promise in the evidence, each as a line. */
export function faultsIn(evidence) {
  return [...requestFaults(evidence), ...humanFaults(evidence), ...imageFaults(evidence)];
}

/** How much there was to judge. A run in which nothing happened proves nothing. */
export function extentOf({ log, sites, humanUrls, promised }) {
  const pages = log.filter((entry) => entry.host in sites && isPage(entry) && !isHumans(entry)).length;
  return { pages, humanPages: humanUrls.length, images: promised.length };
}
