import { MAX_SCAN_BYTES } from '../../../policy/detail.ts';
import type { Filed, Problem, WaitRef } from '../../../protocol/waiting-methods.ts';
import { callHost } from '../base/host.ts';
import type { Draft } from './drafts.ts';
import { refOf } from './wait.tsx';

const PART_BYTES = 3 * 256 * 1024;

function base64Of(part: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).split('base64,')[1] ?? '');
    reader.onerror = () => reject(reader.error ?? new Error('unreadable'));
    reader.readAsDataURL(part);
  });
}

/** What can be told without sending the file. A dropped folder, or a file that has since changed, cannot be read. */
async function problemOf(file: File, index: number): Promise<Problem[]> {
  const problem = (code: string, values: Problem['values']): Problem[] => [
    { file: String(index), code, reason: '', values },
  ];
  if (file.size > MAX_SCAN_BYTES) return problem('too-large', { limit: MAX_SCAN_BYTES / 1024 / 1024 });
  return file
    .slice(0, 1)
    .arrayBuffer()
    .then(
      () => [],
      (error: unknown) => problem('unreadable', { cause: error instanceof Error ? error.name : '' }),
    );
}

/** Sends the files to the host and has them filed. `onProgress` hears the share that is sent. */
export async function upload(
  wait: WaitRef,
  drafts: readonly Draft[],
  {
    replace,
    signal,
    onProgress,
  }: { replace: boolean; signal: AbortSignal; onProgress: (share: number) => void },
): Promise<Filed | undefined> {
  const refused = (await Promise.all(drafts.map(({ file }, index) => problemOf(file, index)))).flat();
  if (refused.length > 0) return { taken: [], refused, woken: [] };

  const begun = await callHost('waiting.upload.begin', refOf(wait));
  const total = drafts.reduce((sum, { file }) => sum + file.size, 1);
  let sent = 0;
  try {
    for (const [index, { file }] of drafts.entries()) {
      // An empty file is sent too, so that the host can say what is wrong with it.
      for (let from = 0; from === 0 || from < file.size; from += PART_BYTES) {
        const part = file.slice(from, from + PART_BYTES);
        await callHost('waiting.upload.part', { ...begun, file: index, base64: await base64Of(part) });
        if (signal.aborted) return undefined;
        onProgress((sent += part.size) / total);
      }
    }
    onProgress(1);
    const files = drafts.map(({ file, numbers }) => ({ name: file.name, numbers }));
    return await callHost('waiting.upload.file', { ...begun, files, replace });
  } finally {
    callHost('waiting.upload.drop', begun).catch(() => undefined);
  }
}
