import { defineManifest } from '@crxjs/vite-plugin';
import { EXTENSION_KEY, VERSION } from './protocol/identity.ts';

/** `build/make-icons.js` draws them. */
const icons = Object.fromEntries([16, 32, 48, 128].map((size) => [size, `assets/icons/${size}.png`]));

const EVERY_SITE = ['http://*/*', 'https://*/*'];

/** docs/reference/security.md gives the reason for each permission. */
export default defineManifest({
  manifest_version: 3,
  name: '__MSG_name__',
  short_name: 'strom-guard',
  description: '__MSG_description__',
  default_locale: 'en',
  version: VERSION,
  key: EXTENSION_KEY,
  minimum_chrome_version: '125',
  background: { service_worker: 'extension/service-worker.ts', type: 'module' },
  icons,
  action: { default_icon: icons, default_title: 'strom-guard', default_popup: 'extension/ui/popup.html' },
  side_panel: { default_path: 'extension/ui/waiting.html' },
  options_ui: { page: 'extension/ui/options.html', open_in_tab: true },
  permissions: [
    'alarms',
    'debugger',
    'declarativeNetRequest',
    'downloads',
    'management',
    'nativeMessaging',
    'notifications',
    'scripting',
    'sidePanel',
    'storage',
    'tabGroups',
    'tabs',
    'webNavigation',
    'webRequest',
  ],
  host_permissions: EVERY_SITE,
  // At its start Chrome restores tabs before it has read our request rules, but holds back a page that
  // a content script may concern until it has read those, which comes later. This one matches no page.
  content_scripts: [{ matches: EVERY_SITE, include_globs: ['never:'], css: ['extension/guard/nothing.css'] }],
});
