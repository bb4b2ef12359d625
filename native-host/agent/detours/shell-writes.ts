import { namesIn } from './names.ts';
import { isOwnFile, pathOf } from './own-files.ts';
import type { StartedProgram } from './programs.ts';

const CHANGE_THEIR_FILES = namesIn(
  'rm rmdir unlink shred trash mv ln tee truncate touch dd chmod chown chattr sqlite sqlite3 sqlite-utils litecli duckdb del erase ri move ren remove-item move-item rename-item new-item set-content add-content clear-content out-file',
);
const CHANGE_THEIR_LAST_FILE = namesIn('rsync copy copy-item');
const DATABASE_IN_CODE = /[^\s"'`(=]{0,300}(?:strom-guard|research)\.db/g;

const QUERY = /^\s*(?:select\b|\.(?:tables|schema|dump)\b)/i;
const COPY = /^\s*(?:\.backup|vacuum\s+into)\s+["']?([^"';\n]+)["']?;?\s*$/i;
const CHANGE =
  /\b(?:insert|update|delete|drop|alter|create|replace|pragma|vacuum)\b|\.(?:read|import|restore)\b/i;

const onlyQueries = (texts: string[]): boolean =>
  texts.some((text) => QUERY.test(text)) && !texts.some((text) => CHANGE.test(text));

/** The file or folder into which `cp` and its kin copy. */
export function copiedTo(args: string[]): string[] {
  const folders = args.flatMap((word, index) =>
    /^(?:-[a-zA-Z]*t|--target-directory)$/.test(args[index - 1] ?? '')
      ? word
      : (/^--target-directory=(.*)/.exec(word)?.[1] ?? []),
  );
  return folders.length > 0 ? folders : args.slice(-1);
}

function writtenBy(started: StartedProgram): string[] {
  const { program, args, input, code = '' } = started;
  const has = (option: RegExp): boolean => args.some((word) => option.test(word));
  if (program.startsWith('sqlite')) {
    const texts = [...args, input];
    const copies = texts.flatMap((text) => COPY.exec(text)?.[1] ?? []);
    const queries = texts.map((text) => text.replace(COPY, 'select'));
    if (has(/^--?readonly$/) || onlyQueries(queries)) return copies;
  }
  if (program === 'cp' || program === 'install') return copiedTo(args);
  if (CHANGE_THEIR_LAST_FILE.has(program)) return args.slice(-1);
  const changes =
    CHANGE_THEIR_FILES.has(program) ||
    (/^(?:sed|perl)$/.test(program) && has(/^-\w*i|^--in-place/)) ||
    (program === 'find' && has(/^-(?:delete|exec)$/));
  if (changes)
    return args.filter((word) => !word.startsWith('if=')).map((word) => word.replace(/^(?:of=|file:)/, ''));
  return code.includes('.db') && !code.includes('mode=ro') ? (code.match(DATABASE_IN_CODE) ?? []) : [];
}

/** Whether a shell line changes strom's databases or settings. Reading them is no detour. */
export function writesOwnFiles(started: StartedProgram[]): boolean {
  for (const each of started) {
    const files = [...new Set([...each.writes, ...writtenBy(each)])].filter((word) => !word.startsWith('-'));
    if (files.some((word) => word.endsWith('strom-guard.db') || isOwnFile(pathOf(word, each.cwd))))
      return true;
  }
  return false;
}
