import { basename, join } from 'node:path';
import { changedByCode } from './code-changes.ts';
import { untrackedTakenBy } from './git-untracked.ts';
import { namesIn } from './names.ts';
import type { StartedProgram } from './programs.ts';
import { copiedTo } from './shell-writes.ts';

export interface Changes {
  /** With all that is in them. */
  removed?: string[];
  /** Renamed or written over. */
  changed?: string[];
  /** The arguments of each `find` or `ls` whose results are removed or changed. */
  listings?: string[][];
}

const REMOVES = namesIn('rm remove unlink shred trash trash-put del erase rd ri remove-item');
const MOVES = namesIn('mv move ren move-item rename-item rename mmv truncate');
const COMPRESSES = namesIn('gzip bzip2 xz');
/** These rewrite their files, unless the option sends the result elsewhere. */
const REWRITES_UNLESS = new Map([
  ['mogrify', /^-path$/],
  ['exiftool', /^-o(?:ut)?$/],
  ['jpegoptim', /^(?:-[dn]|--(?:dest|noaction|stdout))/],
  ['optipng', /^--?(?:out|dir|simulate)$/],
  ['sips', /^(?:-[og]|--out|--getProperty)$/],
]);
const SETS_TAG = /^-(?:[\w:-]+[+<]?[=<]|tagsFromFile$)/i;

/** Whether a word stands for each file that a loop or `xargs` comes upon. */
function isEachFile(word: string): boolean {
  const variable = /^\$\{?(\w+)\}?$/.exec(word)?.[1];
  return variable === undefined ? word === '{}' : !(variable in process.env);
}

function changedByFind(args: string[], cwd: string): Changes {
  const start = args.findIndex((word) => /^-(?:exec|ok)(?:dir)?$/.test(word)) + 1;
  const end = args.findIndex((word, index) => index > start && /^[;+]$/.test(word));
  const command = start === 0 ? [] : args.slice(start, end === -1 ? undefined : end);
  const { removed = [], changed = [] } = command[0] === 'find' ? {} : changedBy(command, cwd);
  const takesFound = args.includes('-delete') || [...removed, ...changed].includes('{}');
  return { removed, changed, listings: takesFound ? [args] : [] };
}

function changedBy([program = '', ...args]: string[], cwd: string): Changes {
  const has = (option: RegExp): boolean => args.some((word) => option.test(word));
  const files = args.filter(
    (word, index) => !word.startsWith('-') && !/^--exclude$/.test(args[index - 1] ?? ''),
  );
  const [sources, last = ''] = [files.slice(0, -1), files.at(-1)];
  if (REMOVES.has(program)) return { removed: files };
  if (MOVES.has(program)) return { changed: files };
  if (COMPRESSES.has(program)) return has(/^-\w*[cklt]|^--(?:keep|stdout)/) ? {} : { changed: files };
  const elsewhere = REWRITES_UNLESS.get(program);
  if (elsewhere)
    return has(elsewhere) || (program === 'exiftool' && !has(SETS_TAG)) ? {} : { changed: files };

  switch (program) {
    case 'cp':
      return { changed: copiedTo(args) };
    case 'find':
      return changedByFind(args, cwd);
    case 'git':
      if (/^(?:rm|mv)$/.test(args[0] ?? '')) return has(/^--cached$/) ? {} : changedBy(args, cwd);
      return { removed: untrackedTakenBy(args, cwd) };
    case 'gio':
      return args[0] === 'gio' ? {} : changedBy(args, cwd);
    case 'magick':
    case 'gm':
    case 'convert':
      if (args[0] === 'mogrify') return changedBy(args, cwd);
      return /^(?:identify|display)$/.test(args[0] ?? '') ? {} : { changed: args.slice(-1) };
    case 'zip':
      return has(/^-[a-zA-Z\d]*m[a-zA-Z\d]*$|^--move$/) ? { removed: files } : {};
    case 'tar':
      return has(/^--remove-files$/) ? { removed: files } : {};
    case 'fdupes':
    case 'jdupes':
      return has(/^-\w*d|^--delete$/) ? { removed: files } : {};
    case 'rsync': {
      if (sources.length === 0 || has(/^-\w*n|^--dry-run$/)) return {};
      const copies = sources.map((each) => (each.endsWith('/') ? last : join(last, basename(each))));
      const removed = [...(has(/^--del/) ? copies : []), ...(has(/^--remove-source-files$/) ? sources : [])];
      return { removed, changed: copies };
    }
    default:
      return {};
  }
}

/** What a program removes, renames or writes over. `listers` are the line's `ls` and `find`. */
export function changesOf(started: StartedProgram, listers: StartedProgram[]): Changes {
  const { program, args, code, cwd, repeats, fedBy = [] } = started;
  if (code !== undefined) return { changed: changedByCode(code) };
  const changesAllHanded = REMOVES.has(program) || MOVES.has(program) || REWRITES_UNLESS.has(program);
  const handed = repeats && (changesAllHanded || COMPRESSES.has(program) || program === 'git') ? ['{}'] : [];
  const { removed = [], changed = [], listings = [] } = changedBy([program, ...args, ...handed], cwd);
  const words = [...removed, ...changed];

  const piped = repeats && words.some(isEachFile) ? fedBy.map((each) => each.words) : [];
  const substitutions = words.filter((word) => /^(?:\$\(|`)\s*(?:ls|find) /.test(word)).slice(0, 9);
  const substituted = listers
    .map((each) => [each.program, ...each.args])
    .filter((lister) => substitutions.some((text) => lister.every((word) => text.includes(word))));
  const listed = [...piped, ...substituted].flatMap(([lister, ...rest]) =>
    lister === 'find' ? [rest] : lister === 'ls' ? [rest.filter((word) => !word.startsWith('-'))] : [],
  );
  return { removed, changed, listings: [...listings, ...listed] };
}
