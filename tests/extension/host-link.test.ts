import { chrome, newPort } from '../rig/fake-chrome.ts';
import { afterEach, expect, it, vi } from 'vitest';
import { HostLink } from '../../extension/platform/host-link.ts';
import { PROTOCOL_VERSION } from '../../protocol/identity.ts';

afterEach(() => vi.useRealTimers());

/** Links to a host that gives this reply to every call. */
async function linkTo(reply) {
  vi.useFakeTimers();
  const [methods, welcome] = [new Set(), vi.fn()];
  chrome.runtime.connectNative.mockImplementation(() => {
    const port = newPort();
    port.postMessage.mockImplementation(({ id, method }) => {
      methods.add(method);
      queueMicrotask(() => port.onMessage.callListeners({ id, ...reply }));
    });
    return port;
  });
  const link = new HostLink();
  link.start({}, welcome);
  await link.reconnect();
  return { link, methods, welcome };
}

const hello = (protocol) => ({ result: { protocol, version: '7.0.0' } });
const DAMAGED = { code: 'store-damaged', message: 'It is damaged.', hint: 'Put back a backup.' };

it.each([
  ['older', hello(PROTOCOL_VERSION - 1), { kind: 'outdated', older: 'host', hostVersion: '7.0.0' }],
  ['newer', hello(PROTOCOL_VERSION + 1), { kind: 'outdated', older: 'extension', hostVersion: '7.0.0' }],
  ['without its store', { error: DAMAGED }, { kind: 'crashed', failure: DAMAGED }],
])('a host that is %s is named as that, gives no rules and judges no page', async (_, reply, state) => {
  const { link, methods, welcome } = await linkTo(reply);
  expect(link.state).toEqual(state);
  await expect(link.call('tab.open', {})).rejects.toMatchObject({ code: 'host-down' });
  expect([[...methods], welcome.mock.calls]).toEqual([['hello'], []]);
});

it('a host of another version and the same protocol is served', async () => {
  const { link, welcome } = await linkTo(hello(PROTOCOL_VERSION));
  expect([link.state.kind, welcome.mock.calls.length]).toEqual(['connected', 1]);
});

/** Links to a host that answers `hello`, and then only the methods in `answered`. */
async function linkToSlowHost(answered) {
  const { link } = await linkTo(hello(PROTOCOL_VERSION));
  const port = chrome.runtime.connectNative.mock.results[0].value;
  port.postMessage.mockImplementation(({ id, method }) => {
    if (answered.includes(method)) queueMicrotask(() => port.onMessage.callListeners({ id, result: null }));
  });
  const outcomes = [];
  const call = (method) => link.call(method, {}).catch(({ code }) => outcomes.push(`${method} ${code}`));
  return { link, port, outcomes, call };
}

it('a call may take minutes while the host gives signs of life', async () => {
  const { port, outcomes, call } = await linkToSlowHost(['ping']);
  call('tab.turn');
  await vi.advanceTimersByTimeAsync(120_000);
  expect([outcomes, port.disconnect.mock.calls]).toEqual([[], []]);
});

it("a silent host fails a tab's questions first, and all else when it is replaced", async () => {
  const { link, port, outcomes, call } = await linkToSlowHost([]);
  for (const method of ['tab.open', 'tab.answered', 'save.part']) call(method);
  await vi.advanceTimersByTimeAsync(7000);
  await call('tab.judge');
  expect([outcomes, port.disconnect.mock.calls]).toEqual([['tab.open host-down', 'tab.judge host-down'], []]);
  await vi.advanceTimersByTimeAsync(15_000);
  expect([outcomes.length, port.disconnect.mock.calls.length]).toEqual([4, 1]);
  expect([link.state.kind, link.isSilent]).toEqual(['connected', false]);
});

it('a host that speaks again is kept, and an idle one is not asked', async () => {
  const { link, port } = await linkToSlowHost([]);
  await link.reconnect();
  await vi.advanceTimersByTimeAsync(10_000);
  expect(link.isSilent).toBe(true);
  port.onMessage.callListeners({ id: 2, result: null });
  port.postMessage.mockClear();
  await vi.advanceTimersByTimeAsync(60_000);
  expect([link.isSilent, port.disconnect.mock.calls, port.postMessage.mock.calls]).toEqual([false, [], []]);
});

it.each([
  ['Specified native messaging host not found.', 'missing'],
  ['Native host has exited.', 'crashed'],
])('where Chrome says "%s", the host is %s, and is tried again', async (message, kind) => {
  const { link } = await linkTo(hello(PROTOCOL_VERSION));
  const first = chrome.runtime.connectNative.mock.results[0].value;
  chrome.runtime.connectNative.mockImplementationOnce(() => {
    const port = newPort();
    queueMicrotask(() => {
      chrome.runtime.lastError = { message };
      port.onDisconnect.callListeners();
      delete chrome.runtime.lastError;
    });
    return port;
  });
  first.onDisconnect.callListeners();
  await link.reconnect();
  expect(link.state).toEqual({ kind });
  await vi.advanceTimersByTimeAsync(1000);
  expect(link.state).toEqual({ kind: 'connected' });
});
