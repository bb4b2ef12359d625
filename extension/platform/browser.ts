import polyfill from 'webextension-polyfill';

// Chrome is the only browser that we run in, so its own types describe both halves.
const {
  alarms,
  downloads,
  i18n,
  management,
  notifications,
  runtime,
  storage,
  tabs,
  webNavigation,
  webRequest,
  windows,
} = polyfill as unknown as typeof chrome;

/** The extension APIs: the standard ones by the polyfill, and beside them those that it has no wrappers for. */
export const browser = {
  ...{
    alarms,
    downloads,
    i18n,
    management,
    notifications,
    runtime,
    storage,
    tabs,
    webNavigation,
    webRequest,
    windows,
  },
  action: chrome.action,
  debugger: chrome.debugger,
  declarativeNetRequest: chrome.declarativeNetRequest,
  scripting: chrome.scripting,
  sidePanel: chrome.sidePanel,
  tabGroups: chrome.tabGroups,
};
