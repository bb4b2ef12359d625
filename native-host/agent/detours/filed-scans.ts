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

const REMOVES = namesIn('rm unlink shred trash trash-put del erase rd ri remove-item');
const MOVES = namesIn('mv move ren move-item rename-item');
const REWRITES = namesIn('rename mmv mogrify truncate');
const REMOVING_CODE = /\b(?:remove|unlink|rename|rmtree|move|rm)(?:Sync)?\(\s*f?["'`]([^"'`]{1,300})/g;
const SCAN_PATTERN = /(?:\*|\.(?:jpe?g|png|tiff?|jp2|webp|json))$/i;

function hasBooks(research: string): boolean {
  return isResearchFolder(research) && readdirSync(join(research, 'media')).some((name) => /^B\d/.test(name));
}

/** Whether the path is `media`, or a book's folder or a scan in it. */
function isFiled(path: string): boolean {
  for (let at = path, below = '*'; dirname(at) !== at; below = basename(at), at = dirname(at)) {
    if (basename(at) === 'media' && /^(?:b[\d*?]|\*)/i.test(below) && hasBooks(dirname(at)))
      return !basename(path).startsWith('.');
  }
  return false;
}

/** The folders in which a `find` may come upon scans. */
function searchedBy(args: string[]): string[] {
  const names = args.filter((_, index) => /^-i?name$/.test(args[index - 1] ?? ''));
  if (names.length > 0 && !names.some((name) => SCAN_PATTERN.test(name))) return [];
  const end = args.findIndex((word) => word.startsWith('-'));
  return args.includes('-empty') ? [] : end === -1 ? args : args.slice(0, end);
}

/** What is removed with all that is in it, and what is renamed or written over. */
function changedBy(started: StartedProgram): { removed?: string[]; changed?: string[] } {
  const isGit = started.program === 'git' && !started.args.includes('--cached');
  const [program = '', ...args] = isGit ? started.args : [started.program, ...started.args];
  const files = args.filter((word) => !word.startsWith('-'));
  const listed = (started.repeats ? (started.fedBy ?? []) : []).flatMap(({ words: [lister, ...rest] }) =>
    lister === 'find' ? searchedBy(rest) : lister === 'ls' ? rest : [],
  );
  if (REMOVES.has(program)) return { removed: [...files, ...listed] };
  if (MOVES.has(program) || REWRITES.has(program)) return { changed: [...files, ...listed] };
  if (program === 'cp') return { changed: files.slice(-1) };
  if (program === 'find' && args.some((word) => /^(?:-delete|rm|mv|rename|mogrify)$/.test(word)))
    return { removed: searchedBy(args) };
  return { changed: [...(started.code?.matchAll(REMOVING_CODE) ?? [])].map(([, path = '']) => path) };
}

export function changesFiledScans(started: StartedProgram): boolean {
  const { removed = [], changed = [] } = changedBy(started);
  const pathsOf = (words: string[]): string[] =>
    [...new Set(words)].filter(Boolean).map((word) => realPath(pathOf(word, started.cwd)));
  return (
    pathsOf([...removed, ...changed, ...started.writes]).some(isFiled) ||
    pathsOf(removed).some((path) => hasBooks(basename(path) === '*' ? dirname(path) : path))
  );
}
