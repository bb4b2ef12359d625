import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { step, tell } from '../../policy/advice.ts';
import { excerpt } from '../../policy/words.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { Requester } from '../admission/requester.ts';
import { readSetting } from '../store/settings.ts';
import { MB } from '../net/receive.ts';
import type { FileText } from './readable-text.ts';

const TIMEOUT_MS = 60 * 60_000;

/** Words, or text in quotes. No shell reads them, so a backslash stays one and a file's name stays a name. */
function transcriberWords(line: string, file: string): string[] {
  const words = (line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
  );
  if (!line.includes('{file}')) return [...words, file];
  return words.map((word) => word.split('{file}').join(file));
}

export async function transcribe(
  requester: Requester,
  file: string,
  signal?: AbortSignal,
): Promise<FileText> {
  const line = readSetting(requester.machine, 'web.transcriber');
  if (line === '') {
    return {
      note: tell`There is no transcriber, so this recording has no text. The human can set one: ${step('config.set', { key: 'web.transcriber' }, { value: '"<program> {file}"' })}`,
    };
  }
  const [program = '', ...words] = transcriberWords(line, file);
  try {
    const limits = { timeout: TIMEOUT_MS, maxBuffer: 20 * MB, signal };
    const running = promisify(execFile)(program, words, { env: requester.env, ...limits });
    running.child.stdin?.end();
    const text = (await running).stdout.trim();
    return text === '' ? { note: 'The transcriber printed no text.' } : { text };
  } catch (error) {
    const cause = excerpt(messageOf(error).trim().split('\n').at(-1) ?? '', 200);
    return {
      note: tell`The transcriber failed (${cause}). The human can check it: ${step('config.get', { key: 'web.transcriber' })}`,
    };
  }
}
