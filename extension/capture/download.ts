import type { DownloadPart } from '../../protocol/capture.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import type { Debugging } from '../guard/debugging.ts';

const KEPT_MS = 300_000;

/** Runs in the page. The blob stays for a while, since the human may yet allow a download that was held back. */
const DOWNLOAD = `function (name, ...parts) {
  const bytes = parts.map((part) => Uint8Array.from(atob(part), (letter) => letter.charCodeAt(0)));
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob(bytes, { type: 'application/octet-stream' }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), ${KEPT_MS});
}`;

/** The parts of files that are still arriving. Two commands may send theirs at the same time. */
export class Arriving {
  readonly #parts = new Map<string, string[]>();

  /** Gives all parts of a file along with its last. */
  add({ tabId, name, base64, index, last }: DownloadPart): string[] | undefined {
    const key = `${tabId} ${name}`;
    const parts = [...(index === 0 ? [] : (this.#parts.get(key) ?? [])), base64];
    if (last) this.#parts.delete(key);
    else this.#parts.set(key, parts);
    return last ? parts : undefined;
  }
}

/**
 * Lets the page download a file, so that Chrome's setting for the site decides, as it would for the human.
 * A world of our own keeps the page's scripts from touching the bytes.
 */
export async function downloadIn(
  debugging: Debugging,
  tabId: number,
  name: string,
  parts: string[],
): Promise<void> {
  const target = { tabId };
  try {
    const { frameTree } = await debugging.send(target, 'Page.getFrameTree');
    const world = await debugging.send(target, 'Page.createIsolatedWorld', {
      frameId: frameTree.frame.id,
      worldName: 'strom-download',
    });
    await debugging.send(target, 'Runtime.callFunctionOn', {
      functionDeclaration: DOWNLOAD,
      executionContextId: world.executionContextId,
      arguments: [name, ...parts].map((value) => ({ value })),
    });
  } catch {
    throw refuse.tabClosed();
  }
}
