import { isOwnFile, pathOf } from './own-files.ts';
import { inlineCode } from './programs.ts';
import type { StartedProgram } from './programs.ts';

const CHANGE_THEIR_FILES =
  /^(?:rm|rmdir|unlink|shred|trash|mv|ln|tee|truncate|touch|dd|chmod|chown|chattr|sqlite3?|sqlite-utils|litecli|duckdb|del|erase|ri|move|ren|(?:remove|move|rename|new)-item|(?:set|add|clear)-content|out-file)$/;
const CHANGE_THEIR_LAST_FILE = /^(?:cp|install|rsync|copy|copy-item)$/;
const DATABASE_IN_CODE = /[^\s"'`(=]{0,300}(?:strom-guard|research)\.db/g;

function writtenBy(started: StartedProgram): string[] {
  const { program, args } = started;
  const has = (option: RegExp): boolean => args.some((word) => option.test(word));
  if (program.startsWith('sqlite') && has(/^--?readonly$/)) return [];
  if (CHANGE_THEIR_LAST_FILE.test(program)) return args.slice(-1);
  const changes =
    CHANGE_THEIR_FILES.test(program) ||
    (/^(?:sed|perl)$/.test(program) && has(/^-\w*i|^--in-place/)) ||
    (program === 'find' && has(/^-(?:delete|exec)$/));
  if (changes)
    return args.filter((word) => !word.startsWith('if=')).map((word) => word.replace(/^(?:of=|file:)/, ''));
  const code = inlineCode(started);
  return code.includes('.db') && !code.includes('mode=ro') ? (code.match(DATABASE_IN_CODE) ?? []) : [];
}

/** Whether a shell line changes strom's databases or settings. Reading them is no detour. */
export function writesOwnFiles(started: StartedProgram[], startsIn: string): boolean {
  let cwd = startsIn;
  for (const each of started) {
    if (/^(?:cd|pushd|set-location)$/.test(each.program)) cwd = pathOf(each.args.at(-1) ?? '~', cwd);
    const files = [...each.writes, ...writtenBy(each)].filter((word) => !word.startsWith('-'));
    if (files.some((word) => word.endsWith('strom-guard.db') || isOwnFile(pathOf(word, cwd)))) return true;
  }
  return false;
}
