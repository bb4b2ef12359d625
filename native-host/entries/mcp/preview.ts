import { readFile } from 'node:fs/promises';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { smallJpeg } from '../../scans/intake/decoding.ts';

/** Enough to tell which page it is. Reading it is the work of `view`. */
const LONGEST_SIDE = 1200;

type Content = CallToolResult['content'][number];

export function jpegContent(bytes: Buffer): Content {
  return { type: 'image', mimeType: 'image/jpeg', data: bytes.toString('base64') };
}

/** Nothing where the file cannot be shown, since the agent must still learn what was filed. */
export async function previewOf(path: string): Promise<Content[]> {
  try {
    return [jpegContent(await smallJpeg(await readFile(path), LONGEST_SIDE))];
  } catch {
    return [];
  }
}
