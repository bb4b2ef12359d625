import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { storePermission } from '../../native-host/store/permissions.ts';
import { seededBook } from '../practice/seeded-books.ts';
import { filedResearch } from '../rig/filed-research.ts';

async function research() {
  const bench = await filedResearch();
  const agent = (line, ...more) => bench.asAgent(...line.split(' '), ...more);
  const human = (line, ...more) => bench.asHuman(...line.split(' '), ...more);
  await agent('recordset set B1 --years 1780-1839');
  /** The marks that count, as `{ 14: 1797 }`. */
  const years = async (book = 'B1') =>
    Object.fromEntries(
      (await agent(`recordset marks ${book}`))
        .filter(({ changed }) => !changed)
        .map(({ image, year }) => [image, year]),
    );
  return { ...bench, agent, human, years };
}

const operations = ({ next }) => next.map(({ operation }) => operation);

describe('recordset next', () => {
  test.each([false, true])('leads to a year by the marks, with sections: %s', async (sections) => {
    const { agent } = await research();
    const book = seededBook(7, { sections });
    const { year, section } = book.sought;
    const within = (name) => (name ? ['--section', name] : []);
    await agent(`recordset set B1 --years ${book.years.from}–${book.years.to}`);
    let answer;
    for (let probes = 0; probes <= 10; probes++) {
      answer = await agent(`recordset next B1 --year ${year}`, ...within(section));
      if (answer.outcome !== 'read') break;
      const seen = book.images[answer.image - 1];
      const read = seen
        ? ['--year', `${seen.from}-${seen.to}`, ...within(seen.section)]
        : ['--kind', 'blank'];
      await agent(`recordset mark B1:${answer.image}`, ...read);
    }
    const found = book.images[answer.image - 1];
    expect([answer.outcome, found.section, found.from <= year && year <= found.to]).toEqual([
      'found',
      section,
      true,
    ]);
  });

  test('names a saved image first, also a lettered one, and none whose file is gone', async () => {
    const { agent, save, dir } = await research();
    const { path } = await save('90a', 90);
    const answer = await agent('recordset next B1 --year 1801');
    expect([answer.image, answer.saved, answer.next[0].command]).toEqual([
      '90a',
      true,
      'strom media view B0001:90a',
    ]);
    rmSync(join(dir, path));
    expect(await agent('recordset next B1 --year 1801')).toMatchObject({
      image: expect.stringMatching(/^\d+$/),
      saved: false,
    });
  });

  test.each([
    ['slow', 'media.fetch'],
    ['browser', 'media.save'],
    ['manual', 'task.wait'],
  ])("with the permission %s advises %s, for the book's task", async (way, operation) => {
    const { agent, machine } = await research();
    await agent('task add Anna --where B1');
    storePermission(machine, 'parish.example', { way, detail: 'readable' });
    const { next } = await agent('recordset next B1 --year 1801');
    expect(next[0]).toMatchObject({ operation, input: { task: 'T0001' }, blanks: {} });
  });

  test('leads to the index until the task has searched it, and names an index volume', async () => {
    const { agent } = await research();
    await agent('task add Anna --where B1');
    await agent('task add Josef --where B1');
    await agent('recordset mark B1:290-295 --kind index');
    await agent('recordset add', 'Rejstřík narozených', '--years', '1750-1850');
    await agent('recordset add', 'Index', '--years', '1851-1900');
    const ask = (more) => agent(`recordset next B1 --year 1801 ${more}`);
    expect(await ask('--task T1')).toMatchObject({
      outcome: 'index',
      image: '290',
      index: '290-295',
      indexBooks: ['B0003'],
    });
    await agent('search add Anna --result negative --task T1 --images B1:292');
    await agent('search add Anna --result negative --task T1 --images B3:1');
    expect(await ask('--task T1')).toMatchObject({ outcome: 'read', index: '', indexBooks: [] });
    expect((await ask('--task T2')).outcome).toBe('index');
    expect((await ask('--task T2 --skip-index')).outcome).toBe('read');
  });

  test('says that a year is missing after a second reading, and which book may have it', async () => {
    const { agent, human } = await research();
    await agent('recordset set B2 --years 1800-1860');
    await human('recordset mark B1:100 --year 1799');
    await agent('recordset mark B1:101 --year 1803');
    expect(await agent('recordset next B1 --year 1801')).toMatchObject({ outcome: 'deciding', image: '101' });
    expect((await agent('recordset mark B1:101 --year 1803')).change).toBeNull();
    const absent = await agent('recordset next B1 --year 1801');
    expect(absent).toMatchObject({ outcome: 'absent', image: null, before: { image: '100', years: '1799' } });
    expect(absent.next[0].command).toBe('strom recordset next B0002 --year 1801');
    const outside = await agent('recordset next B1 --year 1850');
    expect([outside.outcome, operations(outside)]).toEqual([
      'outside',
      ['recordset.next', 'recordset.record', 'search.add'],
    ]);
  });

  test('asks which section, and knows one however it is spelled', async () => {
    const { agent } = await research();
    await agent('recordset mark B1:5-120 --section Březí');
    await agent('recordset mark B1:121 --section Lhota');
    expect(await agent('recordset next B1 --year 1801')).toMatchObject({
      code: 'usage',
      message: expect.stringContaining('Březí, Lhota'),
    });
    const answer = await agent('recordset next B1 --year 1839 --section BREZI');
    expect([answer.section, Number(answer.image) > 100 && Number(answer.image) <= 120]).toEqual([
      'Březí',
      true,
    ]);
    expect((await agent('recordset next B1 --year 1801 --section Lota')).hint).toContain(
      'only: Březí, Lhota',
    );
    expect((await agent('recordset marks B1')).map(({ image }) => image)).toEqual(['5-120', '121']);
  });

  test('prints each step on a line of its own', async () => {
    const { agent, computer } = await research();
    await agent('recordset mark B1:5 --section', 'Dolní\nLhota');
    const { stdout } = await computer.run([
      'recordset',
      'next',
      'B1',
      '--year',
      '1801',
      '--section',
      'Chlum',
    ]);
    expect(stdout).toMatch(/^No mark names this section yet, only: Dolní Lhota\./m);
    expect(stdout).toMatch(/^Then ask again: strom recordset next B0001 --year 1801 --section Chlum$/m);
  });

  test('starts in a book of which nothing is known', async () => {
    const { agent } = await research();
    expect(await agent('recordset next B2 --year 1801')).toMatchObject({
      outcome: 'read',
      image: expect.stringMatching(/^[1-9]\d*$/),
    });
  });
});

describe('marks', () => {
  test.each([
    ['mark B1:301 --year 1800', 'not-in-book'],
    ['mark B9:1 --year 1800', 'not-found'],
    ['mark B1 --year 1800', 'usage'],
    ['mark B1:5 --year 97', 'usage'],
    ['mark B1:5 --year 1800 --kind blank', 'usage'],
    ['mark B1:5 --note faded', 'usage'],
    ['unmark B1:5', 'not-found'],
    ['next B1 --year 1800-1805', 'usage'],
  ])('%s is refused as %s', async (line, code) => {
    const { agent } = await research();
    expect([(await agent(`recordset ${line}`)).code, await agent('recordset marks B1')]).toEqual([code, []]);
  });

  test('a correction changes only what it names, and it and a removal can be undone', async () => {
    const { agent, years } = await research();
    expect((await agent('recordset mark B1:150 --year 1797 --note faded')).change).toBeNull();
    await agent('recordset mark B1:150 --section Lhota');
    const { marks, change } = await agent('recordset mark B1:150-151 --year 1791/92');
    expect(marks).toMatchObject([
      { image: '150', year: 1791, lastYear: 1792, section: 'Lhota', note: 'faded' },
      { image: '151' },
    ]);
    expect((await agent('recordset unmark B1:150')).removed).toHaveLength(1);
    expect(await years()).toEqual({ 151: 1791 });
    expect((await agent(`undo ${change}`)).code).toBe('changed-since');
    await agent('undo');
    await agent('undo');
    expect(await years()).toEqual({ 150: 1797 });
  });

  test('an image on which one section ends and the next begins has a mark for each', async () => {
    const { agent } = await research();
    await agent('recordset mark B1:150 --year 1839 --section Lhota');
    expect((await agent('recordset mark B1:150 --year 1780 --section Chlum')).marks).toHaveLength(2);
    expect((await agent('recordset mark B1:150 --year 1781')).code).toBe('usage');
    expect(Number((await agent('recordset next B1 --year 1810 --section Lhota')).image)).toBeLessThan(150);
    expect(Number((await agent('recordset next B1 --year 1810 --section Chlum')).image)).toBeGreaterThan(150);
    await agent('recordset unmark B1:150 --section lhota');
    expect(await agent('recordset marks B1')).toMatchObject([{ section: 'Chlum' }]);
  });

  test("the human's are changed only by the human", async () => {
    const { agent, human, years } = await research();
    await agent('recordset mark B1:150 --year 1797');
    await human('recordset mark B1:150 --year 1791');
    for (const line of [
      'recordset mark B1:149-151 --year 1797',
      'recordset mark B1:150 --kind blank',
      'recordset unmark B1:150',
      'undo',
    ])
      expect((await agent(line)).code, line).toBe('needs-human');
    expect((await agent('recordset mark B1:150 --year 1791')).marks).toMatchObject([{ author: 'human' }]);
    expect((await agent('recordset mark B1:150 --year 1791 --section Lhota')).marks).toMatchObject([
      { author: 'human', section: null },
      { author: 'agent', section: 'Lhota' },
    ]);
    expect((await agent('recordset next B1 --year 1791 --section Chlum')).outcome).toBe('read');
    await human('recordset unmark B1:150');
    expect(await years()).toEqual({});
  });

  test('go with their pictures when those are moved or swapped, and come back with an undo', async () => {
    const { agent, save, years } = await research();
    for (const [number, year] of [
      [14, 1790],
      [41, 1800],
    ]) {
      await save(number);
      await agent(`recordset mark B1:${number} --year ${year}`);
    }
    await agent('media move B1:14 B1:41 --swap');
    expect(await years()).toEqual({ 14: 1800, 41: 1790 });
    await agent('media move B1:41 B2:7');
    expect([await years(), await years('B2')]).toEqual([{ 14: 1800 }, { 7: 1790 }]);
    expect(await agent('recordset next B2 --year 1790')).toMatchObject({ outcome: 'found', image: '7' });
    await agent('undo');
    await agent('undo');
    expect(await years()).toEqual({ 14: 1790, 41: 1800 });
  });

  test('count for nothing while their pictures are withdrawn or replaced', async () => {
    const { agent, human, save, years } = await research();
    await save(14);
    await agent('recordset mark B1:14 --year 1790');
    await agent('media withdraw B1:14');
    expect(await agent('recordset marks B1')).toMatchObject([{ image: '14', changed: true }]);
    await agent('media restore B1:14');
    expect(await years()).toEqual({ 14: 1790 });
    await save(14, 15, { whenTaken: 'replace' });
    expect(await agent('recordset next B1 --year 1790')).toMatchObject({
      outcome: 'read',
      image: '14',
      saved: true,
    });
    await agent('recordset mark B1:14 --year 1792');
    expect(await years()).toEqual({ 14: 1792 });
    await human('media restore B1:14 --replace');
    expect(await years()).toEqual({ 14: 1790 });
  });

  test('follow a picture that is saved sharper, or filed anew under its right number', async () => {
    const { agent, save, years } = await research();
    const scan = { fullSize: { width: 4000, height: 3000 }, levels: 12 };
    await save(14, 14, { ...scan, level: 11 });
    await save(20);
    await agent('recordset mark B1:14 --year 1790');
    await agent('recordset mark B1:20 --year 1795');
    await save(14, 114, { ...scan, level: 12, whenTaken: 'replace' });
    await agent('media move B1:14 B1:15');
    await agent('media withdraw B1:20');
    await save(22, 20);
    expect(await years()).toEqual({ 15: 1790, 22: 1795 });
  });

  test('one for an image that was not saved stays with its number', async () => {
    const { agent, save, years } = await research();
    await agent('recordset mark B1:14 --year 1790');
    await save(14);
    await agent('media move B1:14 B1:41');
    expect(await years()).toEqual({ 14: 1790 });
  });

  test('are exported and backed up, and leave and return with their book', async () => {
    const { agent, human, computer, save } = await research();
    await save(14);
    await agent('recordset mark B1:14 --year 1790 --section Lhota');
    await agent('recordset mark B2:1 --kind blank');
    const { marks } = await agent('export');
    expect(marks).toMatchObject([
      { recordset: 'B0001', image: '14', year: 1790, changed: false },
      { recordset: 'B0002', kind: 'blank' },
    ]);
    const [zip, dir] = ['backup.zip', 'restored'].map((name) => join(computer.dir, name));
    await agent('backup --to', zip);
    await human('restore', zip, '--dir', dir);
    expect((await agent('export --research', dir)).marks).toEqual(marks);
    await agent('recordset remove B2');
    expect((await agent('export')).marks).toHaveLength(1);
    await agent('undo');
    expect((await agent('export')).marks).toEqual(marks);
  });
});
