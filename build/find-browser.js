// @ts-check
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome'];

/**
 * The Chrome or Chromium that the demo and the tests start. `CHROME_PATH` names another.
 * @returns {string | undefined}
 */
export function findBrowser() {
  const { CHROME_PATH, PATH = '', PROGRAMFILES, LOCALAPPDATA } = process.env;
  if (CHROME_PATH) return existsSync(CHROME_PATH) ? CHROME_PATH : undefined;
  const windowsFolders = [PROGRAMFILES, process.env['PROGRAMFILES(X86)'], LOCALAPPDATA];
  return [
    // A Snap's browser cannot start a native host.
    ...PROGRAMS.flatMap((name) =>
      PATH.split(delimiter).flatMap((folder) => (folder.startsWith('/snap/') ? [] : join(folder, name))),
    ),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    ...windowsFolders.flatMap((folder) =>
      folder ? join(folder, 'Google/Chrome/Application/chrome.exe') : [],
    ),
  ].find((path) => existsSync(path));
}

export const NO_BROWSER = process.env.CHROME_PATH
  ? `CHROME_PATH names ${process.env.CHROME_PATH}, which does not exist. Correct it, or unset it.`
  : 'No Chrome or Chromium was found. Install Chrome from https://www.google.com/chrome/ ' +
    '(on Debian: sudo apt install chromium), or name yours in CHROME_PATH.';
