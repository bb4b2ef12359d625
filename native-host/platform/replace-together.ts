import { copyFileSync, existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newDraft, removeDraft } from './drafts.ts';
import { flushFolder } from './flush.ts';

/** Puts files into a folder, all or none, and gives their paths. Even a kill leaves each of them whole. */
export function replaceTogether(dir: string, files: { name: string; content: string }[]): string[] {
  const draft = newDraft(dir);
  const earlier = (name: string): string => join(draft, `${name}.earlier`);
  const placed: string[] = [];
  try {
    for (const { name, content } of files) {
      writeFileSync(join(draft, name), content, { flush: true });
      if (existsSync(join(dir, name))) copyFileSync(join(dir, name), earlier(name));
    }
    for (const { name } of files) {
      renameSync(join(draft, name), join(dir, name));
      placed.push(name);
    }
    flushFolder(dir);
    return placed.map((name) => join(dir, name));
  } catch (error) {
    // On Windows, a file that is open in a spreadsheet refuses only the rename.
    for (const name of placed) {
      if (existsSync(earlier(name))) renameSync(earlier(name), join(dir, name));
      else rmSync(join(dir, name));
    }
    throw error;
  } finally {
    removeDraft(draft);
  }
}
