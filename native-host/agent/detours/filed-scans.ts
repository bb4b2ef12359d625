import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { step, tell } from '../../../policy/advice.ts';
import { namesIn } from './names.ts';
import { isResearchFolder, pathOf, realPath } from './own-files.ts';
import type { StartedProgram } from './programs.ts';

export const FILED_SCAN = {
  code: 'own-files',
  message: 'This would remove, rename or overwrite filed scans, and the research would lose track of them.',
  hint: tell`To renumber them: ${step('media.move', {}, { from: '<book>:<numbers>', to: '<book>:<numbers>' })}. To take them out: ${step('media.withdraw', {}, { images: '<book>:<numbers>' })}`,
};

/** The programs of which `file-changes.ts` knows what they do to files. */
const CHANGE_FILES = namesIn(
  'rm unlink shred trash trash-put del erase rd ri remove-item mv move ren move-item rename-item rename mmv truncate gzip bzip2 xz mogrify exiftool jpegoptim optipng sips cp find gio magick gm convert zip tar fdupes jdupes rsync',
);
const GIT_CHANGES = namesIn('rm mv clean stash');

export function hasBooks(research: string): boolean {
  return isResearchFolder(research) && readdirSync(join(research, 'media')).some((name) => /^B\d/.test(name));
}

/** Whether the path is `media`, or a book's folder or a scan in it. */
export function isFiled(path: string): boolean {
  for (let at = path, below = '*'; dirname(at) !== at; below = basename(at), at = dirname(at)) {
    if (basename(at) === 'media' && /^(?:b[\d*?]|\*)/i.test(below) && hasBooks(dirname(at)))
      return !basename(path).startsWith('.');
  }
  return false;
}

export function mayChangeFiles({ program, args, code }: StartedProgram): boolean {
  if (program === 'git') return GIT_CHANGES.has(args[args[0] === '-C' ? 2 : 0] ?? '');
  return code !== undefined || CHANGE_FILES.has(program);
}

export function redirectsToScan({ writes, cwd }: StartedProgram): boolean {
  return writes.some((word) => word !== '' && isFiled(realPath(pathOf(word, cwd))));
}
