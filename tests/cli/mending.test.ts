import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { jpeg } from '../practice/saved-files.ts';
import { expectNamesAndSidecarsAgree, filedResearch, page, picturesIn } from '../rig/filed-research.ts';
import { put, readJson } from '../rig/files.ts';
import { settleFilesAtOnce } from '../rig/in-process.ts';

settleFilesAtOnce();

describe('a move', () => {
  it('takes the file, the sidecar, the folio and the regions along, and leaves no view of the old number', async () => {
    const { dir, save, asHuman, held } = await filedResearch();
    await save(14, 41, { numberedBy: 'claim' });
    await save(14, 900, { numberedBy: 'claim', region: '0,0,60,40' });
    await asHuman('media', 'folio', 'B1:14', '20v');
    await asHuman('media', 'view', 'B1:14');

    expect(await asHuman('media', 'move', 'B1:14', 'B1:41')).toMatchObject({
      moved: [{ from: 'B0001:14', to: 'B0001:41' }],
      images: [{ path: join(dir, 'media/B0001/41.jpg'), numberedBy: 'human', folio: '20v' }],
      change: 'C0001',
    });
    expect(await held()).toEqual({ 'B0001:41': 41 });
    expect(picturesIn(dir)).toEqual({ 'B0001/41.jpg': 41, 'B0001/41.region-0-0-60-40.jpg': 900 });
    expect(readJson(join(dir, 'media/B0001/41.jpg.json')).citation).toMatch(/image 41, fol.* 20v/);
    expect(readdirSync(join(dir, 'views'))).toEqual([]);
    expectNamesAndSidecarsAgree(dir);
  });

  it("leaves behind a region whose number the viewer gave, where the whole image's was only claimed", async () => {
    const { dir, save, asHuman } = await filedResearch();
    await save(14, 41, { numberedBy: 'claim' });
    await save(14, 900, { region: '0,0,60,40' });
    await asHuman('media', 'move', 'B1:14', '41');
    expect(picturesIn(dir)).toEqual({ 'B0001/41.jpg': 41, 'B0001/14.region-0-0-60-40.jpg': 900 });
  });

  it.each([
    ['B1:1-3', 'B1:2', { 'B0001:2': 1, 'B0001:3': 2, 'B0001:4': 3 }],
    ['B1:1–3', 'b1: 0-2', { 'B0001:0': 1, 'B0001:1': 2, 'B0001:2': 3 }],
    ['B1:1,2,3', 'B1:3,1,2', { 'B0001:3': 1, 'B0001:1': 2, 'B0001:2': 3 }],
    ['B1:2-3', 'B2', { 'B0001:1': 1, 'B0002:2': 2, 'B0002:3': 3 }],
    ['B1:3', 'B2:9a', { 'B0001:1': 1, 'B0001:2': 2, 'B0002:9a': 3 }],
  ])('of %s to %s gives each file its clean name', async (from, to, expected) => {
    const { dir, save, asHuman, held } = await filedResearch();
    for (const number of [1, 2, 3]) await save(number);
    await asHuman('media', 'move', from, to);
    expect(await held()).toEqual(expected);
    expectNamesAndSidecarsAgree(dir);
  });

  it('changes nothing where the number is taken, past the end or empty, and its advice swaps', async () => {
    const { dir, save, asHuman, held } = await filedResearch();
    await save(14, 41);
    await save(41, 14);
    const refused = await asHuman('media', 'move', 'B1:14', 'B1:41');
    expect(refused).toMatchObject({ code: 'number-taken' });
    for (const [from, to, code] of [
      ['B1:14', 'B1:301', 'not-in-book'],
      ['B1:14-15', 'B1:20', 'not-found'],
      ['B1:14', 'B9:1', 'not-found'],
      ['B1:14', 'B1:14', 'usage'],
      ['B1:14', 'B1:20-21', 'usage'],
      ['B1', 'B2', 'usage'],
    ])
      expect(await asHuman('media', 'move', from, to), `${from} ${to}`).toMatchObject({ code });
    expect(await held()).toEqual({ 'B0001:14': 41, 'B0001:41': 14 });

    expect((await asHuman(...refused.next[0].command.split(' ').slice(1))).moved).toEqual([
      { from: 'B0001:14', to: 'B0001:41' },
      { from: 'B0001:41', to: 'B0001:14' },
    ]);
    expect(picturesIn(dir)).toEqual({ 'B0001/14.jpg': 14, 'B0001/41.jpg': 41 });
    expectNamesAndSidecarsAgree(dir);
  });

  it("goes round a file of the user's that has the name", async () => {
    const { dir, save, asHuman } = await filedResearch();
    await save(14, 41);
    put(join(dir, 'media/B0001/41.jpg'), await page(500));
    await asHuman('media', 'move', 'B1:14', 'B1:41');
    expect(picturesIn(dir)).toEqual({ 'B0001/41.jpg': 500, 'B0001/41.v2.jpg': 41 });
  });
});

describe('who may mend', () => {
  it("an agent moves what it saved, on its word alone, and nothing of the human's", async () => {
    const { computer, save, asAgent, asHuman, held } = await filedResearch();
    await save(1);
    await save(2, 2, { numberedBy: 'claim' });
    await asHuman('media', 'confirm', 'B1:2');
    await asHuman('media', 'add', put(join(computer.dir, '3.jpg'), await page(3)), '--recordset', 'B1');
    await save(4);
    await asHuman('media', 'withdraw', 'B1:4');
    const before = await held();

    for (const words of [
      ['media', 'move', 'B1:2', 'B1:9'],
      ['media', 'move', 'B1:1', 'B1:3', '--swap'],
      ['media', 'withdraw', 'B1:1-3'],
      ['media', 'restore', 'B1:4'],
      ['recordset', 'remove', 'B1', '--with-images'],
      ['undo'],
    ])
      expect(await asAgent(...words), words.join(' ')).toMatchObject({ code: 'needs-human' });
    const other = put(join(computer.dir, 'other/3.jpg'), await page(33));
    expect((await asAgent('media', 'add', other, '--recordset', 'B1', '--replace')).refused).toMatchObject([
      { code: 'humans-image' },
    ]);
    expect(await held()).toEqual(before);

    expect((await asAgent('media', 'move', 'B1:1', 'B1:9')).images).toMatchObject([
      { numberedBy: 'claim', confirmed: false },
    ]);
    await asAgent('undo');
    expect(await asAgent('cite', 'B1:1')).toMatchObject({ numberedBy: 'viewer' });
  });

  it("an agent edits and removes its own records, and only adds to the human's", async () => {
    const { asAgent, asHuman } = await filedResearch();
    await asHuman('recordset', 'add', 'Marriages', '--place', 'Lhota');
    await asHuman('task', 'add', 'Find Marie');
    await asHuman('search', 'add', 'Marie', '--result', 'negative');
    await asAgent('task', 'add', 'Find Jan');
    await asAgent('search', 'add', 'Jan', '--result', 'negative');
    await asAgent('task', 'add', 'Find Anna');
    await asHuman('task', 'note', 'T3', 'She was born in 1801');

    for (const words of [
      ['task', 'set', 'T1', '--what', 'Nothing'],
      ['task', 'remove', 'T1'],
      ['task', 'remove', 'T3'],
      ['search', 'set', 'Q1', '--result', 'found'],
      ['search', 'remove', 'Q1'],
      ['search', 'set', 'Q2', '--images', 'B1:1-9', '--read-myself'],
      ['recordset', 'set', 'B3', '--place', 'Brno'],
      ['recordset', 'remove', 'B3'],
      ['changes', 'keep', 'Q2'],
    ])
      expect(await asAgent(...words), words.join(' ')).toMatchObject({ code: 'needs-human' });

    expect(await asAgent('recordset', 'set', 'B3', '--count', '90', '--years', '1800')).toMatchObject({
      count: 90,
    });
    expect(await asAgent('task', 'set', 'T2', '--what', 'Find Josef', '--where', 'B1,B2')).toMatchObject({
      what: 'Find Josef',
      where: ['B0001', 'B0002'],
    });
    expect(await asAgent('search', 'set', 'Q2', '--result', 'found')).toMatchObject({
      result: 'found',
      query: 'Jan',
    });
    for (const [noun, id] of [
      ['task', 'T0002'],
      ['search', 'Q0002'],
      ['recordset', 'B0002'],
    ]) {
      expect(await asAgent(noun, 'remove', id)).toMatchObject({ id });
      expect((await asAgent(noun, 'list')).map((each) => each.id)).not.toContain(id);
    }
    expect(await asAgent('recordset', 'add', 'Index')).toMatchObject({ id: 'B0004' });
  });
});

describe('a wrong page', () => {
  it('gives up the clean name to what replaces it, and can be brought back', async () => {
    const { dir, save, asHuman } = await filedResearch();
    await save(40, 39);
    expect(await save(40, 40, { whenTaken: 'replace' })).toMatchObject({ path: 'media/B0001/40.jpg' });
    expect(Object.values(picturesIn(dir)).sort()).toEqual([39, 40]);
    expectNamesAndSidecarsAgree(dir);

    expect(await asHuman('media', 'restore', 'B1:40')).toMatchObject({ code: 'number-taken' });
    await asHuman('media', 'restore', 'B1:40', '--replace');
    expect(picturesIn(dir)).toMatchObject({ 'B0001/40.jpg': 39 });
    expectNamesAndSidecarsAgree(dir);
  });

  it('is not restored once it has been filed under its right number', async () => {
    const { save, asHuman } = await filedResearch();
    await save(40, 39);
    await asHuman('media', 'withdraw', 'B1:40');
    await save(39);
    expect(await asHuman('media', 'restore', 'B1:40')).toMatchObject({ code: 'duplicate' });
    expect(await asHuman('undo')).toMatchObject({ code: 'duplicate' });
  });

  it('does not come back from a ZIP that has stayed in the folder, nor keep the right one out', async () => {
    const { asAgent, asHuman, held } = await filedResearch();
    await asAgent('task', 'add', 'Find Marie');
    const { folder } = await asAgent('task', 'wait', 'T1', '--images', 'B1:40-41');
    const files = { '40.jpg': await page(40), '41.jpg': await page(77), 'terms.txt': Buffer.from('Terms') };
    put(join(folder, 'scans.zip'), zipSync(files));
    expect((await asAgent('media', 'add', '--inbox')).woken).toEqual(['T0001']);
    await asHuman('media', 'withdraw', 'B1:41');
    expect((await asAgent('media', 'add', '--inbox')).woken).toEqual([]);
    put(join(folder, '41.jpg'), await page(77));
    await asAgent('media', 'add', '--inbox');
    expect(await held()).toEqual({ 'B0001:40': 40 });
    put(join(folder, '41.jpg'), await page(41));
    await asAgent('media', 'add', '--inbox');
    expect(await held()).toEqual({ 'B0001:40': 40, 'B0001:41': 41 });
  });

  it('trades places with another by adding both filed files with their right numbers', async () => {
    const { save, asHuman, held } = await filedResearch();
    const paths = [(await save(41, 40)).path, (await save(40, 41)).path];
    await asHuman('media', 'add', ...paths, '--recordset', 'B1', '--image', '40,41', '--replace');
    expect(await held()).toEqual({ 'B0001:40': 40, 'B0001:41': 41 });
  });

  it('sets the task that it returned waiting again, until the right one is in', async () => {
    const { save, asAgent, asHuman } = await filedResearch();
    await asAgent('task', 'add', 'Find Marie');
    await asAgent('task', 'wait', 'T1', '--images', 'B1:40-41', '--on', 'her baptism');
    await save(40);
    await save(41, 14);
    await save(50, 41);
    expect(await asHuman('media', 'move', 'B1:41', 'B1:14')).toMatchObject({ waiting: ['T0001'] });
    expect(await asAgent('task', 'show', 'T1')).toMatchObject({
      wait: { saved: ['40'], missing: ['41'], on: 'her baptism' },
    });
    expect(await asHuman('media', 'move', 'B1:50', 'B1:41')).toMatchObject({ woken: ['T0001'] });
  });
});

describe('searches and finished tasks', () => {
  async function searched() {
    const bench = await filedResearch();
    const { save, asAgent } = bench;
    await asAgent('task', 'add', 'Find Marie', '--where', 'B1');
    await asAgent('task', 'wait', 'T1', '--images', 'B1:40-42');
    for (const number of [40, 41, 42, 60]) await save(number);
    await asAgent('search', 'add', 'Marie', '--result', 'negative', '--task', 'T1', '--images', 'B1:40-42');
    await asAgent('search', 'add', 'Jan', '--result', 'negative', '--images', 'B1:60');
    await asAgent('task', 'done', 'T1', '--result', 'Not in this book');
    return {
      ...bench,
      flagged: async () => (await asAgent('changes')).flagged.map(({ id, images }) => `${id} ${images}`),
    };
  }

  it.each([
    ['moved', ({ asHuman }) => asHuman('media', 'move', 'B1:41', 'B1:14')],
    ['withdrawn', ({ asHuman }) => asHuman('media', 'withdraw', 'B1:41')],
    ['replaced', ({ save }) => save(41, 99, { whenTaken: 'replace' })],
  ])('are flagged when an image that they rested on is %s, and no others are', async (_, change) => {
    const bench = await searched();
    expect(await bench.flagged()).toEqual([]);
    await change(bench);
    expect(await bench.flagged()).toEqual(['Q0001 B0001:41', 'T0001 B0001:41']);
    expect(await bench.asAgent('recordset', 'coverage', 'B1')).toMatchObject({
      searched: '40, 42, 60',
      changed: '41',
    });
    expect((await bench.computer.run(['search', 'list'])).stdout).toContain(
      'negative, on images that have changed since (41)',
    );
  });

  it('are not flagged by a sharper level of the same scan', async () => {
    const { save, asAgent } = await filedResearch();
    const tiled = { levels: 3, fullSize: { width: 480, height: 320 }, whenTaken: 'sharper' };
    await save(40, 40, { ...tiled, level: 1 });
    await asAgent('search', 'add', 'Marie', '--result', 'negative', '--images', 'B1:40');
    await save(40, 40, { ...tiled, level: 2, bytes: jpeg(40, 240, 160) });
    expect(await asAgent('media', 'list')).toMatchObject([{ width: 240 }]);
    expect(await asAgent('search', 'list')).toMatchObject([{ changed: [], unseen: [] }]);
  });

  it('lose the flag by an undo, by being let stand, or by being reopened, which tells the agent what to read', async () => {
    const { asAgent, asHuman, save, flagged } = await searched();
    expect(await asHuman('media', 'withdraw', 'B1:41')).toMatchObject({ flagged: ['Q0001', 'T0001'] });
    await asHuman('undo');
    expect(await flagged()).toEqual([]);

    await asHuman('media', 'withdraw', 'B1:41,60');
    await asHuman('changes', 'keep', 'Q2');
    const { task } = await asHuman('search', 'reopen', 'Q1');
    expect(task).toMatchObject({ id: 'T0001', state: 'waiting', result: null, wait: { missing: ['41'] } });
    expect(await flagged()).toEqual([]);
    expect((await asAgent('task', 'show', 'T1')).notes.map(({ text }) => text).join()).toMatch(
      /Read again.*B0001:41.*Not in this book/,
    );

    await asHuman('undo');
    expect(await asAgent('task', 'show', 'T1')).toMatchObject({
      state: 'done',
      result: 'Not in this book',
      wait: null,
    });
    await save(60, 61);
    expect(await flagged()).toEqual(['Q0001 B0001:41', 'Q0002 B0001:60', 'T0001 B0001:41']);
    expect((await asHuman('search', 'reopen', 'Q2')).task).toMatchObject({
      id: 'T0002',
      what: 'Search again: Jan',
      where: ['B0001'],
    });
  });

  it('count only for what was filed, or what the human has read', async () => {
    const { computer, save, asAgent, asHuman } = await filedResearch();
    const coverage = () => asAgent('recordset', 'coverage', 'B1');
    for (const number of [10, 140, 141]) await save(number);
    const said = await computer.run([
      'search',
      'add',
      'Marie',
      '--result',
      'negative',
      '--images',
      'B1:140-300',
    ]);
    expect(said.stdout).toContain('NOT searched, since unsaved (142-300)');
    await asAgent('search', 'add', 'Jan', '--result', 'inconclusive', '--images', 'B1:10');
    await save(142);
    expect(await coverage()).toMatchObject({
      searched: '140-141',
      savedOnly: '10, 142',
      unseen: '1-9, 11-139, 143-300',
    });

    await asHuman('search', 'add', 'Marie', '--result', 'negative', '--images', 'B1:1-9', '--read-myself');
    await asHuman('search', 'remove', 'Q1');
    expect(await coverage()).toMatchObject({
      searched: '1-9',
      savedOnly: '10, 140-142',
      unseen: '11-139, 143-300',
    });
  });
});

describe('undo', () => {
  it('brings back a removed task with its wait, and a removed book with its images and its place in tasks', async () => {
    const { dir, save, asHuman, held } = await filedResearch();
    await asHuman('task', 'add', 'Find Marie', '--where', 'B1');
    await asHuman('task', 'add', 'Find Jan', '--where', 'B1,B2');
    await asHuman('task', 'wait', 'T1', '--images', 'B1:40-41');
    await save(40);
    const before = await asHuman('export');

    expect(await asHuman('recordset', 'remove', 'B1', '--with-images')).toMatchObject({
      code: 'book-in-use',
    });
    await asHuman('task', 'remove', 'T1');
    expect(await asHuman('recordset', 'remove', 'B1')).toMatchObject({ code: 'book-in-use' });
    await asHuman('recordset', 'remove', 'B1', '--with-images');
    await asHuman('recordset', 'set', 'B2', '--title', 'Deaths');
    expect(await held()).toEqual({});
    expect(await asHuman('export')).toMatchObject({
      tasks: [{ where: ['B0002'] }],
      recordsets: [{ title: 'Deaths' }],
    });
    expect(await asHuman('undo', 'C1')).toMatchObject({ code: 'not-found' });
    expectNamesAndSidecarsAgree(dir);

    for (const id of ['C0003', 'C0002', 'C0001']) expect(await asHuman('undo')).toMatchObject({ id });
    const after = await asHuman('export');
    expect({ ...after, exported: before.exported }).toEqual(before);
    expect(await asHuman('undo')).toMatchObject({ code: 'not-found' });
  });

  it('takes a confirmation back, in the sidecar too', async () => {
    const { dir, save, asHuman } = await filedResearch();
    await save(14, 14, { numberedBy: 'claim' });
    await asHuman('undo', (await asHuman('media', 'confirm', 'B1:14')).change);
    expect(readJson(join(dir, 'media/B0001/14.jpg.json'))).toMatchObject({ image: '14', confirmed: false });
  });

  it('is refused where the number has since been taken, or the image has moved on', async () => {
    const { save, asHuman, held } = await filedResearch();
    await save(14, 41);
    await asHuman('media', 'move', 'B1:14', 'B1:41');
    await save(14);
    expect(await asHuman('undo')).toMatchObject({ code: 'changed-since' });
    await asHuman('media', 'withdraw', 'B1:14');
    await asHuman('media', 'move', 'B1:41', 'B1:42');
    expect(await asHuman('undo', 'C1')).toMatchObject({ code: 'changed-since' });
    expect(await held()).toEqual({ 'B0001:42': 41 });
  });

  it('takes any series of mendings back, each of which does what a plain table does', async () => {
    const { dir, save, asHuman, held } = await filedResearch();
    for (const number of [1, 2, 3]) await save(number);
    const place = fc.constantFrom('B0001:1', 'B0001:2', 'B0001:3', 'B0001:4', 'B0002:1');
    const steps = fc.array(fc.tuple(fc.constantFrom('move', 'swap', 'withdraw', 'restore'), place, place), {
      minLength: 4,
      maxLength: 8,
    });
    const start = await held();
    await fc.assert(
      fc.asyncProperty(steps, async (series) => {
        const [table, aside] = [new Map(Object.entries(start)), new Map()];
        let changes = 0;
        for (const [verb, from, to] of series) {
          const [here, there] = [table.get(from), table.get(to)];
          const works = {
            move: here && !there,
            swap: here && from !== to,
            withdraw: here,
            restore: !here && aside.get(from)?.length,
          }[verb];
          const words = { move: ['move', from, to], swap: ['move', from, to, '--swap'] }[verb] ?? [
            verb,
            from,
          ];
          expect('change' in (await asHuman('media', ...words))).toBe(Boolean(works));
          if (!works) continue;
          changes++;
          table.delete(from);
          if (verb === 'withdraw') aside.set(from, [...(aside.get(from) ?? []), here]);
          else if (verb === 'restore') table.set(from, aside.get(from).pop());
          else table.set(to, here);
          if (verb === 'swap' && there) table.set(from, there);
          expect(await held()).toEqual(Object.fromEntries(table));
          expectNamesAndSidecarsAgree(dir);
        }
        for (; changes > 0; changes--) await asHuman('undo');
        expect(picturesIn(dir)).toEqual({ 'B0001/1.jpg': 1, 'B0001/2.jpg': 2, 'B0001/3.jpg': 3 });
      }),
      { seed: 17, numRuns: 12, endOnFailure: true },
    );
  });
});
