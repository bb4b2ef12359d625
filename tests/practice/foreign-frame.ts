import { join } from 'node:path';
import { put } from '../rig/files.ts';

/** Installs an extension such as a password manager, and gives the address of the frame that it shows in pages. */
export async function foreignFrame({ computer, browser }) {
  const dir = join(computer.dir, 'password-manager');
  const web_accessible_resources = [{ resources: ['menu.html'], matches: ['<all_urls>'] }];
  const manifest = { manifest_version: 3, name: 'Passwords', version: '1', web_accessible_resources };
  put(join(dir, 'manifest.json'), JSON.stringify(manifest));
  put(join(dir, 'menu.html'), 'Fill in');
  return `chrome-extension://${await browser.loadExtension(dir)}/menu.html`;
}
