import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { usageError } from '../../../protocol/errors.ts';
import { numbersInOrder } from '../../research/input.ts';
import { filesIn } from './folder.ts';
import type { GivenFile } from './given-reading.ts';

/** A folder stands for its files, since not every shell expands `*`. */
function pathsOf(path: string): string[] {
  if (!existsSync(path) || !statSync(path).isDirectory()) return [path];
  const files = filesIn(realpathSync(path)).filter((file) => !file.stats.isDirectory());
  if (files.length > 0) return files.map((file) => file.path);
  throw usageError(`There are no files in ${path}.`, 'Name the folder that holds the images themselves.');
}

function typedPages(text: string): number[] {
  const pages = numbersInOrder(text).map(Number);
  if (pages.every((page) => page >= 1)) return pages;
  throw usageError('The pages of a file count from 1.', 'Write them like --pages 2-4');
}

/** The files that `media add` names, each with its share of `--image`. */
export function givenFiles(cwd: string, typed: string[], image?: string, pages?: string): GivenFile[] {
  const paths = typed.flatMap((each) => pathsOf(resolve(cwd, each)));
  const numbers = image === undefined ? [] : numbersInOrder(image);
  if (paths.length > 1 && image !== undefined && numbers.length !== paths.length) {
    const hint = 'Give one number for each file, such as --image 40-42, or name the files by their numbers.';
    throw usageError(`There are ${paths.length} files, but --image names ${numbers.length}.`, hint);
  }
  return paths.map((path, index) => ({
    path,
    name: basename(path),
    numbers: paths.length > 1 ? numbers.slice(index, index + 1) : numbers,
    pages: pages === undefined ? undefined : typedPages(pages),
  }));
}
