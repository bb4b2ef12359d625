import { randomUUID } from 'node:crypto';
import { appendFile, rm } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { StromError } from '../../../protocol/errors.ts';
import type { Handlers } from '../../../protocol/rpc.ts';
import type { WAITING_METHODS, WaitRef } from '../../../protocol/waiting-methods.ts';
import { inResearch } from '../../research/visits.ts';
import { incomingFolder } from '../../scans/intake/staging.ts';
import type { BrowserHost } from './browser-host.ts';
import { fileForPage } from './intake-process.ts';
import { questionHandlers } from './number-questions.ts';
import type { QuestionMethods } from './number-questions.ts';

/** An upload that has been silent this long is from a page that was closed. */
const ABANDONED_MS = 10 * 60_000;

type UploadMethods = Pick<typeof WAITING_METHODS, `waiting.upload.${'begin' | 'part' | 'drop' | 'file'}`> &
  QuestionMethods;

/** A page's files arrive in parts. They are kept under their index, so no name of theirs becomes a path. */
export function uploadHandlers(host: BrowserHost): Handlers<UploadMethods> {
  const uploads = new Map<string, { wait: WaitRef; dir: string; timer: NodeJS.Timeout }>();

  function uploadOf(id: string): NonNullable<ReturnType<typeof uploads.get>> {
    const upload = uploads.get(id);
    if (upload) return upload;
    throw new StromError('upload-lost', 'The files did not all arrive.', 'Add them again.');
  }

  async function drop(id: string): Promise<null> {
    const upload = uploads.get(id);
    uploads.delete(id);
    clearTimeout(upload?.timer);
    // What cannot be removed now goes once this host has ended.
    if (upload) await rm(upload.dir, { recursive: true, force: true }).catch(() => undefined);
    return null;
  }

  return {
    ...questionHandlers(host),
    async 'waiting.upload.begin'(wait) {
      const dir = await inResearch(host.machine, wait.research, incomingFolder);
      const id = randomUUID();
      uploads.set(id, { wait, dir, timer: setTimeout(() => void drop(id), ABANDONED_MS).unref() });
      return { upload: id };
    },
    async 'waiting.upload.part'({ upload, file, base64 }) {
      const { dir, timer } = uploadOf(upload);
      timer.refresh();
      await appendFile(join(dir, String(file)), Buffer.from(base64, 'base64'));
      return null;
    },
    'waiting.upload.drop': ({ upload }) => drop(upload),
    async 'waiting.upload.file'({ upload, files, replace }) {
      const { wait, dir, timer } = uploadOf(upload);
      clearTimeout(timer);
      try {
        const order = {
          ...wait,
          replace,
          files: files.map(({ part, ...file }) => ({ ...file, path: `${dir}${sep}${part}` })),
        };
        const filed = await fileForPage(host, order);
        return {
          ...filed,
          refused: filed.refused.map((problem) => ({ ...problem, file: problem.file.slice(dir.length + 1) })),
        };
      } finally {
        await drop(upload);
      }
    },
  };
}
