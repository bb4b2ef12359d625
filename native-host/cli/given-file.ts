import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { messageOf, StromError, systemCode } from '../../protocol/errors.ts';

/** The first `limit` bytes of a file that a command was given, and one more if it goes on. */
export async function readStartOf(path: string, limit: number): Promise<Buffer> {
  try {
    return await buffer(createReadStream(path, { end: limit }));
  } catch (error) {
    const causes: Record<string, string> = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' };
    const cause = causes[systemCode(error) ?? ''] ?? messageOf(error);
    throw new StromError('file-access', `${path} cannot be read: ${cause}.`, 'Check its name and try again.');
  }
}
