import { defineManifest } from '@crxjs/vite-plugin';
import { EXTENSION_KEY, VERSION } from './protocol/identity.ts';

/** docs/security.md gives the reason for each permission. */
export default defineManifest({
  manifest_version: 3,
  name: 'strom-guard',
  description: 'Keeps an AI agent inside the rules of online archives, and saves the scans it may save.',
  version: VERSION,
  key: EXTENSION_KEY,
  minimum_chrome_version: '125',
  background: { service_worker: 'extension/service-worker.ts', type: 'module' },
  action: {},
  permissions: [
    'alarms',
    'debugger',
    'declarativeNetRequest',
    'downloads',
    'management',
    'nativeMessaging',
    'notifications',
    'sidePanel',
    'storage',
    'tabGroups',
    'tabs',
    'webNavigation',
    'webRequest',
  ],
  host_permissions: ['http://*/*', 'https://*/*'],
});
