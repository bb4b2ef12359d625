import { setTimeout as sleep } from 'node:timers/promises';
import { VERSION } from '../../protocol/identity.ts';
import { browserStatuses } from '../net/browser-status.ts';
import type { Machine } from '../store/machine.ts';
import type { Installation } from './installation.ts';
import type { System } from '../platform/system.ts';

const TIMEOUT_MS = 10 * 60 * 1000;
const LOOK_EVERY_MS = 500;

/** The data folder is hidden on every system, so the dialog needs to be told its path. */
function howToPaste(platform: NodeJS.Platform): string {
  if (platform === 'darwin') return 'press Cmd+Shift+G and paste';
  return platform === 'win32' ? 'paste into the field "Folder"' : 'press Ctrl+L and paste';
}

export function loadingSteps({ system, places }: Installation): string[] {
  return [
    'Load the extension, once:',
    '  1. In the browser, type chrome://extensions into the address bar.',
    '  2. Switch on "Developer mode".',
    `  3. Click "Load unpacked", ${howToPaste(system.platform)} this folder:`,
    `     ${places.extensionDir}`,
  ];
}

export const RELOAD_STEP = 'Open chrome://extensions and click the round arrow (Reload) on strom-guard.';

export function copyToClipboard(system: System, text: string): boolean {
  if (system.platform === 'darwin') return system.run('pbcopy', [], Buffer.from(text)).ok;
  return system.platform === 'win32' && system.run('clip', [], Buffer.from(text, 'utf16le')).ok;
}

export async function isConnected(machine: Machine): Promise<boolean> {
  return (await browserStatuses(machine)).some((status) => status?.version === VERSION);
}

/** Ends early on Ctrl+C, since all else is in place by then. */
export async function awaitConnection(machine: Machine): Promise<boolean> {
  const stop = new AbortController();
  const interrupt = (): void => stop.abort();
  process.once('SIGINT', interrupt);
  try {
    for (let waited = 0; waited < TIMEOUT_MS && !stop.signal.aborted; waited += LOOK_EVERY_MS) {
      if (await isConnected(machine)) return true;
      await sleep(LOOK_EVERY_MS);
    }
    return false;
  } finally {
    process.off('SIGINT', interrupt);
  }
}
