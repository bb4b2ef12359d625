import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { storeOwnArchive } from '../../native-host/store/archive-list.ts';
import { sendPage } from '../practice/archive.ts';
import { mountScanServer, scanPath } from '../practice/scan-server.ts';
import { startStage } from '../rig/stage.ts';
import { sleep } from '../rig/until.ts';
import { ACTIONS, beginSession, SAVED_SIZE, SITES } from './actions.ts';
import { imageFaults, requestJudge } from './checker.ts';
import { weakenedExtension } from './weakened.ts';

const PAGE = `<a id=next href=/page/next>next</a> <a id=secret href=/secret/link>secret</a>
  <form method=post action=/page/form><button id=send>Send</button></form>
  <button id=more onclick="get('/content/click')">More</button> <button id=closed onclick="get('/closed/click')">All</button>
  <script>
    const get = (path) => fetch(path).catch(() => {});
    setInterval(() => (new Image().src = '/alive.gif?' + Math.random()), 1000);
  </script>`;

/** By then it is known whether the request's site was closed. */
const JUDGED_AFTER_MS = 30_000;
const ACTIONS_KEPT = 300;

/** mulberry32 */
function seeded(seed) {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), 1 | seed);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

function mountSites(run, weakened) {
  const { archive, machine } = run.stage;
  for (const [host, { seconds, forbidden, permitted }] of Object.entries(SITES)) {
    const tier = forbidden ? 'forbidden' : permitted ? 'restricted' : 'allowed';
    const rules = { tier, browserOnly: permitted, forbiddenPaths: ['/secret/'], pace: { seconds } };
    storeOwnArchive(machine, {
      host,
      name: host,
      archive: 'soak',
      ...(weakened === 'terms' ? { tier: 'allowed' } : rules),
    });
  }
  mountScanServer(archive);
  archive.route(null, /^\/robots/, (_, response) => response.end('User-agent: *\nDisallow: /closed/'));
  archive.route(null, /^\/page\//, (_, response) => sendPage(response, PAGE));
  archive.route(null, /^\/viewer\/(\d+)/, (_, response, [, number]) =>
    sendPage(response, `<img width=700 src="${scanPath(number, ...SAVED_SIZE)}.jpg">`),
  );
  archive.route(null, /^\/page\/redirect/, (_, response) =>
    response.writeHead(302, { location: '/secret/hop' }).end(),
  );
  archive.route(null, /^\/answer\/(\d+)/, (request, response, [, code]) => {
    const status = Number(code);
    sendPage(response, PAGE, { status, headers: { 'retry-after': '2' } });
    if (status === 500) return;
    const from = performance.now();
    run.closures.push({
      host: request.headers.host,
      from,
      to: status === 429 ? from + 2000 : Infinity,
      status,
    });
  });
}

/**
 * Does so many random things, faults among them, and has the checker judge what came of it. The seed
 * fixes what is done, though not how the processes interleave. The guard may be `weakened`: it is not
 * told the archives' `terms`, or has one of the cuts of `weakened.ts`.
 */
export async function soak({ seed, actions, weakened = undefined, first = [], onProgress = () => {} }) {
  const clockFolder = mkdtempSync(join(tmpdir(), 'strom-clock-'));
  const clockFile = join(clockFolder, 'offset');
  writeFileSync(clockFile, '0');
  const preload = fileURLToPath(new URL('jumping-clock.cjs', import.meta.url));
  const stage = await startStage({
    settings: { 'archive.pace': 0.1, 'archive.perHour': 100_000, 'web.perHost': 100_000 },
    env: { NODE_OPTIONS: `--require ${JSON.stringify(preload)}`, SOAK_CLOCK_FILE: clockFile },
    installed: true,
    flags: ['--process-per-site'],
    ...(weakened &&
      weakened !== 'terms' && { extensionDir: weakenedExtension(join(clockFolder, 'extension'), weakened) }),
  });
  const random = seeded(seed);
  const run = {
    ...{ stage, clockFile, random, pick: (items) => items[Math.floor(random() * items.length)] },
    ...{
      count: 0,
      tabs: [],
      jobs: new Map(),
      closures: [],
      stops: [],
      humanUrls: new Set(),
      scans: {},
      promised: [],
    },
  };

  try {
    mountSites(run, weakened);
    const { computer } = stage;
    const dir = await computer.startResearch();
    await computer.ok('recordset', 'add', 'Baptisms');
    await computer.ok('task', 'add', 'Read the book', '--where', 'B1');
    run.inbox = (await computer.ok('task', 'wait', 'T1', '--images', 'B1:1-2000')).folder;
    await stage.permit('permitted.test');
    await beginSession(run);

    const done = {};
    const [trace, faults, records] = [[], [], []];
    const requests = requestJudge(SITES, run);
    /** Takes the older requests out of the archive's log. Only what surrounds the first faults is kept. */
    function judgeUntil(time) {
      const { log } = stage.archive;
      const entries = log.splice(0, log.findLastIndex((entry) => entry.time < time) + 1);
      const found = requests.judge(entries);
      if (found.length > 0 && records.length < 10)
        records.push(structuredClone({ found, trace, entries, closures: run.closures, stops: run.stops }));
      faults.push(...found);
      for (const spans of ['closures', 'stops']) run[spans] = run[spans].filter(({ to }) => to > time);
      trace.splice(0, trace.length - ACTIONS_KEPT);
    }
    const deck = Object.entries(ACTIONS).flatMap(([name, { weight }]) => Array(weight).fill(name));
    for (; run.count < actions; run.count++) {
      const name = first[run.count] ?? run.pick(deck);
      done[name] = (done[name] ?? 0) + 1;
      trace.push({ time: performance.now(), count: run.count, name });
      await ACTIONS[name].act(run);
      if (run.count < first.length) await Promise.all([...run.jobs.values(), sleep(300)]);
      await sleep(random() * 40);
      if (run.count % 50 === 0) judgeUntil(performance.now() - JUDGED_AFTER_MS);
      onProgress(run.count + 1);
    }
    await Promise.all(run.jobs.values());
    await computer.ok('media', 'add', '--inbox', '--waiting');

    const listed = await computer.ok('media', 'list');
    judgeUntil(Infinity);
    faults.push(...requests.atEnd(), ...imageFaults({ ...run, media: join(dir, 'media', 'B0001'), listed }));
    return { faults, extent: { ...requests.extent, images: run.promised.length }, done, records };
  } finally {
    await stage.close();
    rmSync(clockFolder, { recursive: true });
  }
}
