import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../rig/computer.ts';

const files = readdirSync(join(ROOT, 'docs'), { recursive: true }).map((file) => join(ROOT, 'docs', file));
const pages = [join(ROOT, 'README.md'), ...files.filter((file) => file.endsWith('.md'))];

/** A `#` or a bracket in a block of code is neither a heading nor a link. */
const proseOf = (page) => readFileSync(page, 'utf8').replace(/^```[^]*?^```/gm, '');

/** As GitHub makes them: lower case, no punctuation, and a hyphen for each space. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

const links = pages.flatMap((page) =>
  [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([text, path, anchor]) => ({
    where: `${relative(ROOT, page)}: ${text.slice(1)}`,
    file: path ? join(dirname(page), path) : page,
    anchor,
  })),
);

test('every link, anchor and picture of the manual resolves', () => {
  const resolves = ({ file, anchor }) => existsSync(file) && (!anchor || anchorsOf(file).includes(anchor));
  expect(links.filter((link) => !resolves(link)).map(({ where }) => where)).toEqual([]);
});

test('every page and picture of the manual is linked to', () => {
  const linked = new Set(links.map(({ file }) => file));
  const unlinked = files.filter((file) => /\.(md|png)$/.test(file) && !linked.has(file));
  expect(unlinked.map((file) => basename(file))).toEqual([]);
});
