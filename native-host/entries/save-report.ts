import { formatNumbers } from '../../policy/image-number.ts';
import { shellWord } from '../../policy/words.ts';
import { errorOf, exitCodeOf } from '../../protocol/errors.ts';
import type { Environment } from '../platform/environment.ts';
import { underOurName } from '../platform/our-name.ts';
import { nameOf } from '../scans/capture/saved.ts';
import type { Saved } from '../scans/capture/saved.ts';
import type { Series } from '../scans/capture/series.ts';
import type { Output } from './output.ts';

const OPTIONS = ['at', 'recordset', 'region', 'detail', 'via', 'to', 'offset', 'research'] as const;

type Typed = Partial<Record<(typeof OPTIONS)[number] | 'task', string | undefined>> & {
  image: string;
  replace?: boolean | undefined;
};

function savedLines(saved: Saved): string[] {
  const { region, width, height, original, source, view, viewProblem } = saved;
  const level =
    source.level === undefined ? '' : `, level ${source.level} of ${source.levels ?? source.level}`;
  const file = `${nameOf(saved)} (${width}×${height}, ${source.viewer ?? 'image'}${level}): ${saved.path}`;
  return [
    `${saved.alreadyFiled ? 'Already filed, so not asked for again:' : 'Saved'} ${file}`,
    ...(region === null && original && original.width > width + 1
      ? [`The original is ${original.width}×${original.height}; --region counts in its pixels.`]
      : []),
    ...(view ? [`To read: ${view.path} (${view.width}×${view.height})`] : []),
    ...(viewProblem ? [`It is safe, but has no view. ${viewProblem.message} ${viewProblem.hint}`] : []),
  ];
}

function closingLines(saved: Saved[]): string[] {
  return [
    ...[...new Set(saved.flatMap(({ woken }) => woken))].map((task) => `${task} is open again.`),
    ...(saved.some(({ alreadyFiled }) => alreadyFiled)
      ? ['To save anew in place of a filed image, add --replace.']
      : []),
    ...(saved.some(({ via }) => via === 'downloads')
      ? ['File it with: strom media add --inbox --waiting']
      : []),
  ];
}

/** A last image is still written as a range, since alone it would take `--at` for its own address. */
function asRange(numbers: string[]): string {
  const list = formatNumbers(numbers).replaceAll(' ', '');
  return numbers.length > 1 ? list : [list, list].join(/^\d+$/.test(list) ? '-' : ',');
}

function commandFor(missing: string[], typed: Typed, env: Environment): string {
  const book = typed.image.slice(0, typed.image.indexOf(':') + 1).trim();
  const options = OPTIONS.flatMap((name) => {
    const value = typed[name];
    return value === undefined ? [] : [`--${name}`, value];
  });
  const words = [
    typed.task ?? [],
    '--image',
    book + asRange(missing),
    options,
    typed.replace ? '--replace' : [],
  ];
  return underOurName(`strom media save ${words.flat().map(shellWord).join(' ')}`, env);
}

/** One image answers by itself. A range that ended early is an error that also says what came. */
export function saveReport(
  { saved, missing, failure, isRange }: Series,
  typed: Typed,
  env: Environment,
): Output {
  const lines = [...saved.flatMap(savedLines), ...closingLines(saved)];
  if (!failure) return { json: isRange ? { saved, missing } : saved[0], lines };
  if (!isRange) throw errorOf(failure);
  const rest = commandFor(missing, typed, env);
  const message = `Stopped at image ${missing[0] ?? ''}, with ${saved.length} of ${saved.length + missing.length} in. ${failure.message}`;
  const forRest = `For the rest: ${rest}`;
  return {
    json: {
      status: 'error',
      code: failure.code,
      message,
      hint: `${failure.hint}\n${forRest}`,
      rest,
      missing,
      saved,
    },
    lines: [...lines, `${message} ${failure.hint}`, forRest],
    exitCode: exitCodeOf(failure.code),
  };
}
