import { afterAll, beforeAll, expect, test } from 'vitest';
import { storeBook, UNDESCRIBED } from '../../../native-host/research/books.ts';
import { addTask } from '../../../native-host/research/tasks.ts';
import { downloadImages } from '../../../native-host/scans/download/downloader.ts';
import { orderOf } from '../../../native-host/scans/download/order.ts';
import { sitesWithActivity } from '../../../native-host/store/activity.ts';
import { logRequests } from '../../../native-host/store/request-log.ts';
import { vouch } from '../../../native-host/store/tiers.ts';
import { fetchPage } from '../../../native-host/web/fetch.ts';
import { startArchive } from '../../practice/archive.ts';
import { serveIiifBook } from '../../practice/iiif-book.ts';
import { logRequest, requestsLogged } from '../../rig/past-activity.ts';
import { until } from '../../rig/until.ts';
import { answer, codeOf, redirectTo, webDesk } from '../../rig/web-desk.ts';

let archive;
beforeAll(async () => (archive = await startArchive()));
afterAll(() => archive.close());

/** Gives our log, which must have the very requests of the archive's. */
function sameAsArchives({ machine }) {
  const logged = requestsLogged(machine);
  expect(logged.map(({ method, url, status }) => `${method} ${url} ${status ?? 0}`).sort()).toEqual(
    archive.log.map(({ method, host, path, status }) => `${method} https://${host}${path} ${status}`).sort(),
  );
  return logged;
}

const told = (logged) => logged.map(({ url, cause, partOf }) => `${url} ${cause} in ${partOf.url}`).sort();

test('a fetch logs each hop, and those of robots.txt, and no hop that is refused', async () => {
  const desk = webDesk(archive);
  archive.route('hops.example', /^\/robots/, redirectTo('/rules'));
  archive.route('hops.example', /^\/rules/, answer('text/plain', 'User-agent: *\nDisallow: /secret'));
  archive.route('hops.example', /^\/first/, redirectTo('/second'));
  archive.route('hops.example', /^\/second/, redirectTo('/secret'));
  expect(await codeOf(desk.fetch('https://hops.example/first'))).toBe('robots-path');
  expect(told(sameAsArchives(desk)).map((line) => line.replaceAll('https://hops.example', ''))).toEqual([
    '/first fetch in /first',
    '/robots.txt robots in /robots.txt',
    '/rules redirect in /robots.txt',
    '/second redirect in /first',
  ]);
});

test('a request that gets no answer is logged with why, and one that finds no server is not', async () => {
  const desk = webDesk(archive);
  archive.route('broken.example', /^\/cut/, (request) => request.socket.destroy());
  archive.route('broken.example', /^\/silent/, () => {});
  expect(await codeOf(desk.fetch('https://broken.example/cut'))).toBe('unreachable');

  const stop = new AbortController();
  const silent = codeOf(fetchPage(desk.caller({}, stop.signal), 'https://broken.example/silent'));
  await until(() => desk.reached('broken.example').includes('/silent'), 'the request');
  // A process that is killed now has logged it.
  sameAsArchives(desk);
  stop.abort();
  await silent;

  const { network } = desk.caller().requester();
  network.connect = (_, callback) => callback(Object.assign(new Error('refused'), { code: 'ECONNREFUSED' }));
  expect(await codeOf(desk.fetch('https://broken.example/down'))).toBe('unreachable');
  desk.names['nowhere.example'] = () => Promise.reject(new Error('ENOTFOUND'));
  expect(await codeOf(desk.fetch('https://nowhere.example/'))).toBe('unreachable');

  const failures = sameAsArchives(desk).map(({ url, failure }) => [new URL(url).pathname, failure]);
  expect(Object.fromEntries(failures)).toEqual({
    '/robots.txt': null,
    '/cut': 'connection',
    '/silent': 'cancelled',
  });
});

test('a request that cannot be logged is not sent', async () => {
  const desk = webDesk(archive);
  await desk.fetch('https://full.example/1');
  desk.machine.db.run(
    "CREATE TRIGGER no_room BEFORE INSERT ON requests BEGIN SELECT raise(ABORT, 'the disk is full'); END",
  );
  expect(await codeOf(desk.fetch('https://full.example/2'))).toBe('disk-full');
  expect(desk.reached('full.example')).toEqual(['/1']);
});

test("a download's manifest and images are one group", async () => {
  const desk = webDesk(archive);
  const { research, machine } = desk;
  serveIiifBook(archive, 'books.example', {});
  vouch(machine, 'books.example');
  storeBook(research, { ...UNDESCRIBED, title: 'Births', url: 'https://books.example/book' });
  addTask(research, 'Find Anna', 'search', [1]);
  const order = orderOf(research, 'T1', 'B1:2-3');
  expect((await downloadImages(desk.caller(), order, 'https://books.example/manifest')).missing).toEqual([]);
  const downloaded = sameAsArchives(desk).filter(({ cause }) => cause !== 'robots');
  const partOf = { id: downloaded[0].partOf.id, kind: 'download', images: 'B0001:2-3' };
  expect(downloaded.length).toBeGreaterThanOrEqual(3);
  for (const request of downloaded)
    expect(request).toMatchObject({ cause: 'download', way: 'download', partOf });
});

test('a request that is told again is counted once, gains its answer, and never loses it', () => {
  const { machine } = webDesk(archive);
  const waiting = logRequest(machine, 'https://told.example/', { status: null, evidence: 'unseen' });
  logRequests(machine, [waiting, { ...waiting, status: 503, evidence: 'seen' }, waiting]);
  logRequests(machine, [{ ...waiting, failure: 'cancelled' }]);
  expect(requestsLogged(machine)).toMatchObject([{ status: 503, failure: null, evidence: 'seen' }]);
  expect(sitesWithActivity(machine)).toEqual([{ site: 'told.example', sent: 1, unseen: 0, refusals: 0 }]);
});
