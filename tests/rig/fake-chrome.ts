// Gives unit tests the `chrome` of jest-chrome. Import it before any code of the extension.
import { beforeEach, vi } from 'vitest';

// Chrome has this, and Node 20 does not.
Promise.withResolvers ??= () => {
  const parts = {};
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
};

globalThis.jest = vi;
const { chrome: olderApis } = await import('jest-chrome');

/** An event that jest-chrome does not know. */
function newEvent() {
  const listeners = new Set();
  return {
    addListener: (listener) => listeners.add(listener),
    callListeners: (...args) => listeners.forEach((listener) => listener(...args)),
    clearListeners: () => listeners.clear(),
  };
}

/** It ends at Manifest V2, so these are ours. Unlike its functions, they give promises and take no callback. */
const NEWER_APIS = {
  tabGroups: {
    ...{ TAB_GROUP_ID_NONE: -1, query: vi.fn() },
    ...{ onCreated: newEvent(), onUpdated: newEvent(), onRemoved: newEvent() },
  },
  debugger: { getTargets: vi.fn() },
  declarativeNetRequest: { getDynamicRules: vi.fn() },
};

/** jest-chrome makes each member as it is first read, and the polyfill looks only at those that are there. */
function withAllMembers(api) {
  if (typeof api !== 'object' || api === null || api.addListener) return api;
  return Object.fromEntries(Object.keys(api).map((name) => [name, withAllMembers(api[name])]));
}

export const chrome = { ...withAllMembers(olderApis), ...NEWER_APIS };
chrome.runtime.id = 'ours';
globalThis.chrome = chrome;

/** Has one of jest-chrome's functions answer its callback with what `answer` makes of the other arguments. */
export function answers(mock, answer) {
  mock.mockImplementation((...args) => args.at(-1)(answer(...args.slice(0, -1))));
}

/** One end of a port, as `connect` and `connectNative` give it. */
export function newPort(more = {}) {
  return {
    onMessage: newEvent(),
    onDisconnect: newEvent(),
    postMessage: vi.fn(),
    disconnect: vi.fn(),
    ...more,
  };
}

beforeEach(() => {
  vi.resetAllMocks();
  for (const api of ['alarms', 'runtime', 'tabGroups', 'tabs', 'webNavigation', 'windows'])
    for (const name of Object.keys(chrome[api])) chrome[api][name]?.clearListeners?.();
});
