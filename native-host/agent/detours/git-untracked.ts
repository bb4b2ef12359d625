import { pathOf } from './own-files.ts';

const PATIENCE_MS = 10_000;
const OPTION_WITH_VALUE = /^(?:-\w*[em]|--exclude|--message)$/;

/** The untracked files and folders that `git clean` or `git stash -u` would take. Git is asked for a list only. */
export function untrackedTakenBy(line: string[], startedIn: string): string[] {
  const [cwd, [verb, ...args]] =
    line[0] === '-C' ? [pathOf(line[1] ?? '', startedIn), line.slice(2)] : [startedIn, line];
  const has = (option: RegExp): boolean => args.some((word) => option.test(word));
  const words = args.filter(
    (word, index) => !word.startsWith('-') && !OPTION_WITH_VALUE.test(args[index - 1] ?? ''),
  );
  const cleans = verb === 'clean' && !has(/^-\w*n|^--dry-run$/);
  const stashes = verb === 'stash' && has(/^-\w*[ua]|^--(?:include-untracked|all)$/) && words[0] !== 'show';
  if (!cleans && !stashes) return [];

  const paths = cleans ? words : words[0] === 'save' ? [] : words.filter((word) => word !== 'push');
  const takesIgnored = has(cleans ? /^-\w*x/ : /^-\w*a|^--all$/);
  const options = [
    ...(takesIgnored ? [] : ['--exclude-standard']),
    ...(has(/^-\w*X/) ? ['--ignored'] : []),
    ...args.flatMap((word, index) =>
      /^(?:-\w*e|--exclude)$/.test(args[index - 1] ?? '') ? `-x${word}` : [],
    ),
    ...args.filter((word) => word.startsWith('--exclude=')),
  ];
  const scope = paths.length > 0 ? paths : [cleans ? '.' : ':/'];
  const list = [
    'ls-files',
    '-z',
    '--others',
    '--directory',
    '--no-empty-directory',
    ...options,
    '--',
    ...scope,
  ];
  // Loading it takes longer than judging any other line.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { status, stdout } = spawnSync('git', ['-C', cwd, '-c', 'core.fsmonitor=false', ...list], {
    encoding: 'utf8',
    timeout: PATIENCE_MS,
    windowsHide: true,
  });
  const takesFolders = stashes || paths.length > 0 || has(/^-\w*d/);

  const listed = status === 0 ? stdout.split('\0') : paths.length > 0 ? paths : ['./'];
  return listed
    .filter((path) => path && (takesFolders || !path.endsWith('/')))
    .map((path) => pathOf(path, cwd));
}
