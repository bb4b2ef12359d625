import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { DOWNLOAD_IMAGES, step, tell } from '../../policy/advice.ts';
import { shellWord } from '../../policy/words.ts';
import { StromError } from '../../protocol/errors.ts';
import type { WebFolder } from '../../protocol/web-settings.ts';
import { findResearchDir } from '../research/research.ts';
import type { Research } from '../research/research.ts';
import type { Caller } from '../research/caller.ts';

export function webFoldersOf(research: Research): WebFolder[] {
  return (research.meta('webFolders') as WebFolder[] | undefined) ?? [];
}

/** With every link resolved, also of a folder that is yet to be made. */
export function realFolder(path: string): string {
  const whole = resolve(path);
  if (existsSync(whole) || dirname(whole) === whole) return realpathSync.native(whole);
  return join(realFolder(dirname(whole)), basename(whole));
}

function holds(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return !isAbsolute(way) && way.split(sep)[0] !== '..';
}

/** The nearest configured folder above a path decides for it. */
export function folderAbove(folders: WebFolder[], path: string): WebFolder | undefined {
  return folders
    .filter((folder) => holds(folder.path, path))
    .sort((one, other) => other.path.length - one.path.length)[0];
}

/** Where no folder is configured, the research's own are free, except those that programs read by themselves. */
function isOwnFolder(research: Research, path: string): boolean {
  return (
    holds(research.dir, path) &&
    !relative(research.dir, path)
      .split(sep)
      .some((name) => name.startsWith('.'))
  );
}

/** Returns once the folder or file may be written. `agreed` holds what the human has said yes to in this fetch. */
export async function requireWritable(caller: Caller, path: string, agreed: string[]): Promise<void> {
  const research = caller.researchIfAny();
  const owner = findResearchDir(path);
  if (owner !== undefined && owner !== research?.dir) {
    const message = `${path} belongs to another research, whose web access would not be heeded.`;
    throw new StromError('other-research', message, `Add: --research ${shellWord(owner)}`);
  }
  if (!research) return;
  if (['inbox', 'media'].some((own) => holds(join(research.dir, own), path))) {
    throw new StromError(
      'folder-read-only',
      "The research's inbox and media folders are for scans that were filed under the archives' rules.",
      tell`Leave out --to; for scans use: ${DOWNLOAD_IMAGES}`,
    );
  }
  const folder = folderAbove(webFoldersOf(research), path);
  if (folder?.mode === 'read-only') {
    const hint = tell`Leave out --to, or ask the human: ${step('web.config', { folder: folder.path })}`;
    throw new StromError('folder-read-only', `${folder.path} is read-only for this research.`, hint);
  }
  if (folder ? folder.mode === 'write' : isOwnFolder(research, path)) return;
  if (agreed.some((yes) => holds(yes, path) && holds(folder?.path ?? yes, yes))) return;
  await caller.confirm([{ topic: 'webFolder', subject: research.name, value: path }]);
  agreed.push(path);
}
