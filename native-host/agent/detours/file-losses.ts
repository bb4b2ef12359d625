import { basename, dirname, join, sep } from 'node:path';
import type { Failure } from '../../../protocol/errors.ts';
import { copyFoldersOf, homeOf } from '../../platform/home.ts';
import { changesOf } from './file-changes.ts';
import { FILED_SCAN, hasBooks, isFiled } from './filed-scans.ts';
import { OWN_FILE, pathOf, realPath } from './own-files.ts';
import type { StartedProgram } from './programs.ts';

const MOST_LISTERS = 50;
const SCAN_PATTERN = /(?:\*|\.(?:jpe?g|png|tiff?|jp2|webp|json))$/i;
const OWN_PATTERN = /^\*?(?:stop(?:ped|p?e?d?\*)|strom-guard(?:\.db|.*\*)?|\.db\*?)$/i;

const namesSought = (args: string[]): string[] =>
  args.filter((_, index) => /^-i?name$/.test(args[index - 1] ?? ''));

function foldersSearched(args: string[]): string[] {
  const end = args.findIndex((word) => word.startsWith('-'));
  return end === -1 ? args : end === 0 ? ['.'] : args.slice(0, end);
}

function mayListScans(args: string[]): boolean {
  const names = namesSought(args);
  return !args.includes('-empty') && (names.length === 0 || names.some((name) => SCAN_PATTERN.test(name)));
}

function holdsOwnFolder(path: string): boolean {
  return copyFoldersOf(homeOf(process.env)).some((folder) => realPath(folder).startsWith(join(path, sep)));
}

function lossBy(started: StartedProgram, listers: StartedProgram[]): Failure | undefined {
  const { removed = [], changed = [], listings = [] } = changesOf(started, listers);
  const pathsOf = (words: string[]): string[] =>
    [...new Set(words)].filter(Boolean).map((word) => realPath(pathOf(word, started.cwd)));
  const seekOwn = listings.filter((args) => namesSought(args).some((name) => OWN_PATTERN.test(name)));
  if (pathsOf(seekOwn.flatMap(foldersSearched)).some(holdsOwnFolder)) return OWN_FILE;

  const gone = pathsOf([...removed, ...listings.filter(mayListScans).flatMap(foldersSearched)]);
  const losesScans =
    [...gone, ...pathsOf(changed)].some(isFiled) ||
    gone.some((path) => hasBooks(basename(path) === '*' ? dirname(path) : path));
  return losesScans ? FILED_SCAN : undefined;
}

/** The refusal for programs that would take filed scans, or strom's files by a search from above their folder. */
export function lossAmong(changers: StartedProgram[], line: StartedProgram[]): Failure | undefined {
  const listers = line.filter(({ program }) => program === 'ls' || program === 'find').slice(0, MOST_LISTERS);
  return changers.map((each) => lossBy(each, listers)).find(Boolean);
}
