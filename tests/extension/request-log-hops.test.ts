import { beforeEach, expect, test } from 'vitest';
import { Hops } from '../../extension/guard/request-log-hops.ts';

let hops, host, kept;

function startWorker() {
  hops = new Hops();
  hops.adopt(structuredClone([...kept.values()]));
  hops.onChange.add((hop) => kept.set(hop.request.key, structuredClone(hop)));
  hops.onForget.add((hop) => kept.delete(hop.request.key));
}

beforeEach(() => {
  [host, kept] = [new Map(), new Map()];
  startWorker();
});

const hand = (id, url, now = 0, hidden = undefined) =>
  hops.handed(id, { tabId: 1, url, cause: 'click' }, now, hidden);

/** The log as a host has it that is told all there is. */
function logged() {
  const { requests, told } = hops.untold(100);
  for (const request of requests) host.set(request.key, request);
  told();
  return [...host.values()].map(({ url, status, failure, cause, evidence }) =>
    [url, status ?? failure ?? 'open', cause, evidence].join(' '),
  );
}

test('what the cache answers, or what finds no server, is not logged', () => {
  hand('1', 'cached');
  hops.ended('1', 5);
  hand('2', 'no-such-name');
  hops.ended('2', 5, 'connection');
  hops.tabGone(1, 10);
  hops.sweep(60_000);
  expect([logged(), hops.isEmpty, kept.size]).toEqual([[], true, 0]);
});

test('a request is logged as it leaves, and once, however late its answer comes', () => {
  hand('1', 'slow');
  expect(logged()).toEqual([]);
  hops.wentOnWire('1', 5);
  expect(logged()).toEqual(['slow open click seen']);
  hops.sweep(60_000);
  hops.answered('1', 200);
  expect(logged()).toEqual(['slow 200 click seen']);
});

test("each hop of a redirect gets its own status, also where that comes after the next hop's start", () => {
  hand('1', 'first');
  hops.wentOnWire('1', 1);
  hand('1', 'second');
  hops.answered('1', 302);
  hops.wentOnWire('1', 2);
  hops.ended('1', 3, 'time-out');
  expect(logged()).toEqual(['first 302 click seen', 'second time-out redirect seen']);
});

test('after a redirect from the cache, only its target is logged, with the first cause', () => {
  hand('1', 'cached');
  hand('1', 'target');
  hops.wentOnWire('1', 1);
  hops.answered('1', 200);
  expect(logged()).toEqual(['target 200 click seen']);
});

test('a hop to a site that is not judged is not taken for the one before it', () => {
  hand('1', 'judged');
  hops.wentOnWire('1', 1);
  hops.answered('1', 302);
  hops.neverLeft('1');
  hops.wentOnWire('1', 2);
  hops.answered('1', 200);
  expect(logged()).toEqual(['judged 302 click seen']);
});

test('a page is known by its answer where Chrome tells of no wire, and is one request where it tells late', () => {
  hand('1', 'first');
  hops.inferred('1', 302);
  hand('1', 'second');
  hops.inferred('1', 200);
  hops.wentOnWire('1', 1);
  hand('2', 'given-up');
  hops.inferred('2', undefined);
  hops.ended('2', 1, 'cancelled');
  expect(logged()).toEqual([
    'first 302 click seen',
    'second 200 redirect seen',
    'given-up cancelled click unseen',
  ]);
});

test('a request that Chrome repeats with a login is two', () => {
  hand('1', 'members');
  for (const status of [401, 200]) {
    hops.wentOnWire('1', 1);
    hops.answered('1', status);
  }
  expect(logged()).toEqual(['members 401 click seen', 'members 200 click seen']);
});

test("word of the wire still counts after the page's word of the end, and a status outranks a failure", () => {
  hand('1', 'aborted');
  hand('2', 'kept-from-the-page');
  for (const id of ['1', '2']) {
    hops.ended(id, 1, 'cancelled');
    hops.sweep(1000);
    hops.wentOnWire(id, 1001);
  }
  hops.answered('2', 404);
  expect(logged()).toEqual(['aborted cancelled click seen', 'kept-from-the-page 404 click seen']);
});

test('a download is known by its answer, and is in doubt while it has none', () => {
  for (const id of ['answered', 'slow', 'nowhere']) hand(id, id, 0, {});
  hops.answered('answered', 302);
  hand('next', 'target', 0, { after: 'answered' });
  hops.answered('next', 200);
  hops.neverLeft('nowhere');
  hops.sweep(3000);
  expect(logged()).toEqual(['answered 302 click seen', 'target 200 redirect seen', 'slow open click unseen']);
  hops.answered('slow', 200);
  expect(logged().at(-1)).toBe('slow 200 click seen');
});

test('of a tab that has gone, only what was handed over just then is in doubt', () => {
  hand('1', 'long-ago', 0);
  hand('2', 'just-now', 9000);
  hand('3', 'also', 9000);
  hops.tabGone(2, 9050);
  expect(logged()).toEqual([]);
  hops.tabGone(1, 9100);
  expect(logged()).toEqual(['just-now open click unseen', 'also open click unseen']);
});

test('an answer that comes while the host is being told is told afterwards', () => {
  hand('1', 'page');
  hops.wentOnWire('1', 1);
  const { told } = hops.untold(100);
  hops.answered('1', 200);
  told();
  expect(logged()).toEqual(['page 200 click seen']);
});

test('nothing is forgotten before the host has it, and the next worker goes on from there', () => {
  hand('1', 'answered');
  hops.wentOnWire('1', 1);
  hops.answered('1', 200);
  hops.ended('1', 2);
  hops.sweep(86_400_000);
  hand('2', 'connecting', 86_400_000);
  startWorker();
  hops.wentOnWire('2', 86_400_001);
  expect([hops.untoldCount, logged()]).toEqual([
    2,
    ['answered 200 click seen', 'connecting open click seen'],
  ]);
  hops.sweep(2 * 86_400_000);
  expect([hops.isEmpty, kept.size]).toEqual([true, 0]);
});
