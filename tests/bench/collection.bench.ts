import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { jpeg } from '../practice/saved-files.ts';
import { scratchComputer } from '../rig/computer.ts';
import { put } from '../rig/files.ts';
import { compare, report, say, timeOf } from './figures.ts';

const BOOKS = 10;
const IMAGES = Number(process.env.BENCH_BOOK ?? 3000);

it('imports 30,000 images, in books of 3,000, at the pace of a tenth of that', async () => {
  const computer = scratchComputer();
  onTestFinished(computer.remove);
  const model = await jpeg(1);
  let made = 0;
  /** A comment after the first marker makes each file another. */
  function another() {
    const comment = Buffer.from(`\xff\xfe\x00\x08${String(++made).padStart(6)}`, 'latin1');
    return Buffer.concat([model.subarray(0, 2), comment, model.subarray(2)]);
  }
  const nameOf = (book, image) => `CZ_SOA_${book + 70}_${String(image).padStart(5, '0')}.jpg`;
  const usage = join(computer.dir, 'usage');
  const noteUsage = put(
    join(computer.dir, 'usage.cjs'),
    `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(usage)}, JSON.stringify(process.resourceUsage())));`,
  );
  async function measured(research, ...words) {
    let said;
    const options = { cwd: research, env: { NODE_OPTIONS: `--require ${noteUsage}` } };
    const ms = await timeOf(
      async () => (said = (await computer.terminal([...words, '--json'], options)).stdout),
    );
    const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(readFileSync(usage, 'utf8'));
    return { ms, cpu: (userCPUTime + systemCPUTime) / 1000, mb: maxRSS / 1024, said };
  }

  const sizes = {};
  for (const [size, images] of Object.entries({ small: IMAGES / 10, large: IMAGES })) {
    const root = join(computer.dir, `${size} collection`);
    for (let book = 1; book <= BOOKS; book++) {
      mkdirSync(join(root, `Book ${book}`), { recursive: true });
      for (let image = 1; image <= images; image++)
        writeFileSync(join(root, `Book ${book}`, nameOf(book, image)), another());
    }
    const { dir } = await computer.ok('init', size);
    const first = await measured(dir, 'import', root);
    const again = await measured(dir, 'import', root);
    expect([first.said, again.said]).toEqual([
      expect.stringContaining(`"filed":${BOOKS * images},`),
      expect.stringContaining('"filed":0,'),
    ]);
    sizes[size] = { dir, images, first, again };
  }

  const { small, large } = sizes;
  const count = (BOOKS * IMAGES).toLocaleString('en');
  for (const [run, name] of Object.entries({ first: 'import', again: 'repeated import' })) {
    for (const [figure, what, unit] of [
      ['ms', 'time', 'ms'],
      ['cpu', 'processor time', 'ms'],
      ['mb', 'peak memory', 'MB'],
    ]) {
      report({
        what: `${name} of ${count} images, ${what} for each against a tenth`,
        value: large[run][figure] / small[run][figure] / 10,
        atMost: 1.3,
        basis: `${large[run][figure].toFixed(0)} ${unit} against ${small[run][figure].toFixed(0)} ${unit} in all`,
      });
    }
  }
  say(`The peak memory of the whole import grew ${(large.first.mb / small.first.mb).toFixed(2)} times.`);

  const addOne =
    ({ dir, images }) =>
    async (round) => {
      const file = put(join(computer.dir, 'more', nameOf(1, images + round + 1)), another());
      expect(
        (await computer.ok('media', 'add', file, '--recordset', 'B1', '--research', dir)).taken,
      ).toHaveLength(1);
    };
  const list =
    ({ dir, images }) =>
    async () =>
      expect(await computer.ok('media', 'list', 'B2', '--research', dir)).toHaveLength(images);
  for (const [what, job, times] of [
    ['media add of one more image', addOne, 1],
    ['media list of a book, for each image', list, 10],
  ]) {
    const ms = await compare({ small: job(small), large: job(large) }, 9);
    report({
      what: `${what}, with ${count} images against a tenth`,
      value: ms.large / ms.small / times,
      atMost: 1.3,
      basis: `${ms.large.toFixed(0)} ms against ${ms.small.toFixed(0)} ms`,
    });
  }
});
