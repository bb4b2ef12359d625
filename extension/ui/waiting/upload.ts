import { MAX_SCAN_BYTES } from '../../../policy/detail.ts';
import type { Filed, Problem, WaitRef } from '../../../protocol/waiting-methods.ts';
import { callHost } from '../base/host.ts';
import { nameOf } from './drafts.ts';
import type { Draft } from './drafts.ts';
import { refOf } from './wait.tsx';

const PART_BYTES = 3 * 256 * 1024;

interface Uploaded extends Omit<Filed, 'refused'> {
  /** A refused member of a ZIP comes back as a draft of its own. */
  refused: { draft: Draft; problem: Problem }[];
  /** If not, the files that are not refused are still to be filed. */
  wereSent: boolean;
}

function base64Of(part: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).split('base64,')[1] ?? '');
    reader.onerror = () => reject(reader.error ?? new Error('unreadable'));
    reader.readAsDataURL(part);
  });
}

/** What can be told without sending the file. A dropped folder, or a file that has since changed, cannot be read. */
async function problemOf(draft: Draft): Promise<Uploaded['refused']> {
  const { file } = draft;
  const problem = (code: string, values: Problem['values']): Uploaded['refused'] => [
    { draft, problem: { file: file.name, code, reason: '', values } },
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
): Promise<Uploaded | undefined> {
  const refused = (await Promise.all(drafts.map(problemOf))).flat();
  if (refused.length > 0) return { taken: [], refused, woken: [], wereSent: false };

  const begun = await callHost('waiting.upload.begin', refOf(wait));
  const indexes = new Map([...new Set(drafts.map(({ file }) => file))].map((file, index) => [file, index]));
  const total = [...indexes.keys()].reduce((sum, file) => sum + file.size, 1);
  let sent = 0;
  try {
    for (const [file, index] of indexes) {
      // An empty file is sent too, so that the host can say what is wrong with it.
      for (let from = 0; from === 0 || from < file.size; from += PART_BYTES) {
        const part = file.slice(from, from + PART_BYTES);
        await callHost('waiting.upload.part', { ...begun, file: index, base64: await base64Of(part) });
        if (signal.aborted) return undefined;
        onProgress((sent += part.size) / total);
      }
    }
    onProgress(1);
    const parts = new Map(
      drafts.map((draft) => [[indexes.get(draft.file), draft.member ?? []].flat().join('/'), draft]),
    );
    const files = [...parts].map(([part, draft]) => {
      const { numbers, pages, file } = draft;
      return { part, name: nameOf(draft), numbers, pages, saved: file.lastModified };
    });
    const filed = await callHost('waiting.upload.file', { ...begun, files, replace });
    const stay = filed.refused.flatMap((problem) => {
      const [index = '', ...member] = problem.file.split('/');
      const zip = parts.get(index);
      const draft = parts.get(problem.file) ?? (zip && { ...zip, member: member.join('/'), numbers: '' });
      return draft ? { draft, problem } : [];
    });
    return { ...filed, refused: stay, wereSent: true };
  } finally {
    callHost('waiting.upload.drop', begun).catch(() => undefined);
  }
}
