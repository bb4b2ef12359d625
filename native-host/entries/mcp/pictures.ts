import { readFile } from 'node:fs/promises';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { MB } from '../../net/receive.ts';
import { nameOf } from '../../scans/capture/saved.ts';
import type { Saved } from '../../scans/capture/saved.ts';
import type { Series } from '../../scans/capture/series.ts';
import { jpegContent } from './preview.ts';

/** Claude Code cuts a result off at 25,000 tokens, and a model spends some 3,700 on one view. */
export const MOST_PICTURES = 6;
/** A result is one message, and clients drop a server whose message is too long. */
const MOST_BYTES = 6 * MB;

/** The views of a save, as many as one result holds. */
export async function picturesOf({ saved, isRange }: Series): Promise<CallToolResult['content']> {
  const shown = new Map<Saved, Buffer>();
  let room = MOST_BYTES;
  for (const each of saved) {
    const bytes = each.view && (await readFile(each.view.path).catch(() => undefined));
    if (!bytes) continue;
    if ((room -= bytes.length) < 0 || shown.size === MOST_PICTURES) break;
    shown.set(each, bytes);
  }
  const unshown = saved.filter((each) => !shown.has(each));
  // One list, and no caption for each: of a failed call Claude Code puts all text before all pictures.
  const text = [
    isRange && shown.size > 0 && `The pictures, in this order: ${[...shown.keys()].map(nameOf).join(', ')}.`,
    unshown.length > 0 &&
      `Saved, but not shown here: ${unshown.map(nameOf).join(', ')}. To see them, call save or view for those; that asks the archive for nothing.`,
  ]
    .filter((line) => line !== false)
    .join(' ');
  return [...(text === '' ? [] : [{ type: 'text' as const, text }]), ...[...shown.values()].map(jpegContent)];
}
