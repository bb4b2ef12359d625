import { createHash } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { textContent } from 'domutils';
import { parseDocument } from 'htmlparser2';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { familiesOf } from '../../native-host/exports/family.ts';
import { darkCorners, leaf } from '../practice/saved-files.ts';
import { filedResearch, hashOf } from '../rig/filed-research.ts';
import { put, readJson, treeOf } from '../rig/files.ts';
import { HAS_GRAMPS, throughGramps } from '../rig/gramps.ts';

const TRANSCRIPT = `Joannes <filius> & "Josephi" @ Lhota\n0 TRLR\n\n${'příliš žluťoučký 𝔎ůň '.repeat(40)}finis`;

/** A confirmed baptism, an unconfirmed marriage and burial, a rejected find, and a search in vain. */
async function researched() {
  const bench = await filedResearch();
  const { asAgent, asHuman, computer } = bench;
  await asHuman('repo', 'add', 'SOA Třeboň', '--url', 'parish.example');
  await asHuman('recordset', 'set', 'B1', '--repo', 'R1');
  await asHuman('task', 'add', 'Find <Jan>', '--where', 'B1');
  const scans = [await bench.save(14), await bench.save(15), await bench.save(16)];
  const add = (image, event, people, ...more) =>
    asAgent('find', 'add', image, '--task', 'T1', '--event', event, '--person', ...people, ...more);
  await add(
    'B1:14',
    'baptism',
    ['son:Jan Horák=Joannes Horak', 'father:Jiří Horák', 'mother:Růžena Černá', 'godmother:Žofie Šťastná'],
    ...['--date', '1801-03-02', '--second-date', '1801-03-01', '--place', 'Žďár', '--house', '12'],
    ...['--region', '12,20,60,20', '--transcript', TRANSCRIPT],
  );
  await add(
    'B1:15',
    'marriage',
    ['bride:Łucja Müller', 'groom:Karl von Au', "bride's father:Hans Müller", 'witness:Vít'],
    '--date',
    'about 1799',
    '--doubt',
    'Au or An',
  );
  await add('B1:15', 'burial', ['father:Petr Malý'], '--date', '29.2.1700');
  await add('B1:15', 'birth', ['Wrong Reading']);
  await asHuman('find', 'confirm', 'F1');
  await asHuman('find', 'reject', 'F4');
  await asAgent(
    'search',
    'add',
    'Anna Horáková',
    '--result',
    'negative',
    '--task',
    'T1',
    '--images',
    'B1:15-20',
  );
  const out = join(computer.dir, 'Můj export');
  return {
    ...bench,
    scans,
    out,
    exported: (format, ...more) => asAgent('export', '--format', format, '--to', out, ...more),
  };
}

describe.skipIf(!HAS_GRAMPS).each(['gramps', 'gedcom'])('the real Gramps', (format) => {
  test(`imports the ${format} export with nothing ignored, and gives it all back`, async () => {
    const { exported, computer, scans } = await researched();
    const { files, finds, unconfirmed } = await exported(format);
    expect([finds, unconfirmed]).toEqual([3, 2]);
    const { printed, all, one, text, linked } = await throughGramps(files[0], computer.dir);
    expect(printed + text('note')).not.toMatch(
      /ignored|not understood|skipped|could not|errors detected(?<!No errors detected)|traceback|missing/i,
    );

    const nameOf = (person) => text('name:not([alt]) :is(first, surname)', person).trim();
    expect(all('person').map(nameOf).sort()).toEqual(
      [
        'Jan Horák',
        'Jiří Horák',
        'Růžena Černá',
        'Žofie Šťastná',
        'Łucja Müller',
        'Karl von Au',
        'Hans Müller',
        'Vít',
        'Petr Malý',
      ].sort(),
    );
    expect(text('name[alt] :is(first, surname)')).toBe('Joannes Horak');
    const family = (each) => [
      one('rel', each).attribs.type === 'Married',
      ...['father', 'mother', 'childref'].map((role) => linked(role, each).map(nameOf).join()),
    ];
    expect(all('family').map(family).sort()).toEqual([
      [false, 'Hans Müller', '', 'Łucja Müller'],
      [false, 'Jiří Horák', 'Růžena Černá', 'Jan Horák'],
      [true, 'Karl von Au', 'Łucja Müller', ''],
    ]);

    const event = (type) => all('event').find((each) => text('type', each).startsWith(type));
    expect(
      ['Baptism', 'Birth', 'Marriage', 'Burial'].map((type) => one('dateval', event(type)).attribs),
    ).toEqual([
      { val: '1801-03-02' },
      { val: '1801-03-01' },
      { val: '1799', type: 'about' },
      { val: '1700-02-29', cformat: 'Julian' },
    ]);
    expect(one('pname', linked('place', event('Baptism'))[0]).attribs.value).toBe('Žďár');

    const [sure, unsure] = ['Baptism', 'Marriage'].map((type) => linked('citationref', event(type))[0]);
    const notesOf = (citation) => linked('noteref', citation).map((note) => text('text', note));
    expect(text('page', sure)).toBe('image 14');
    expect(notesOf(sure)).toEqual(
      expect.arrayContaining([
        TRANSCRIPT,
        expect.stringMatching(/^SOA Třeboň, Baptisms, N 12, image 14, region 12,20,60,20/),
      ]),
    );
    expect([text('confidence', unsure), notesOf(unsure).join()]).toEqual([
      '1',
      expect.stringMatching(/^Unconfirmed.*\nDoubt: Au or An/),
    ]);
    const [source] = linked('sourceref', sure);
    expect([
      text('stitle', source),
      one('reporef', source).attribs.callno,
      text('rname', linked('reporef', source)[0]),
    ]).toEqual(['Baptisms, N 12', 'N 12', 'SOA Třeboň']);

    const pictures = linked('objref', sure).map((object) => {
      const { src } = one('file', object).attribs;
      return readFileSync(isAbsolute(src) ? src : join(text('mediapath'), src));
    });
    expect(hashOf(pictures.at(-1))).toBe(scans[0].sha256);
    if (format === 'gedcom')
      expect(await sharp(pictures[0]).metadata()).toMatchObject({ width: 60, height: 20 });
    else expect(Object.values(one('region', sure).attribs)).toEqual(['10', '25', '60', '50']);
  });
});

test('GEDCOM keeps to its lines, and to its ids when a find is corrected', async () => {
  const { exported, asHuman } = await researched();
  const read = async (...more) => readFileSync((await exported('gedcom', ...more)).files[0], 'utf8');
  const first = await read();
  for (const line of first.slice(1).trimEnd().split('\r\n')) {
    expect(line).toMatch(/^\d (?:@\w{1,20}@ )?[A-Z]{3,4}(?: .*\S)?$/);
    expect(Buffer.byteLength(line)).toBeLessThan(254);
  }
  await asHuman('find', 'set', 'F1', '--person', 'mother:Růžena Černá', 'son:Jan Hořák');
  const second = await read('--replace');
  expect(second).toContain('0 @F0001P1@ INDI\r\n1 NAME Jan /Hořák/');
  for (const text of [first, second]) expect(text).toContain('0 @F0001P3@ INDI\r\n1 NAME Růžena /Černá/');
});

test('the Tropy file has an item for each find, with its picture and its lines', async () => {
  const { exported, out } = await researched();
  const items = readJson((await exported('tropy', '--language', 'cs')).files[0])['@graph'];
  expect(items).toMatchObject([
    { title: 'Křest: Jan Horák', date: '1801-03-02', source: 'SOA Třeboň', tag: [] },
    { identifier: 'F0002', tag: ['nepotvrzeno'] },
    { identifier: 'F0003' },
  ]);
  const [{ path, checksum, selection }] = items[0].photo;
  expect(
    createHash('md5')
      .update(readFileSync(join(out, path)))
      .digest('hex'),
  ).toBe(checksum);
  expect(selection).toMatchObject([{ x: 12, y: 20, width: 60, height: 20 }]);
  expect(textContent(parseDocument(selection[0].note[0].html))).toBe(TRANSCRIPT.replaceAll('\n', ''));
});

test('the log cites a negative search for the images that were read, and keeps text as text', async () => {
  const { exported } = await researched();
  const text = textContent(parseDocument(readFileSync((await exported('log')).files[0], 'utf8')));
  for (const part of [
    'Find <Jan>',
    'Not found',
    'Not searched, since not saved: 17-20',
    'SOA Třeboň, Baptisms, N 12, images 15-16,',
    'Joannes <filius>',
  ])
    expect(text).toContain(part);
  expect(text).not.toContain('Wrong Reading');
});

test('the log cites a book without the image that its address names', async () => {
  const { exported, asHuman } = await researched();
  await asHuman('recordset', 'set', 'B1', '--url', 'https://parish.example/book/1?page=7');
  const html = readFileSync((await exported('log')).files[0], 'utf8');
  expect(html).toContain('images 15-16, https://parish.example/book/1.');
  expect(html).not.toContain('page=7');
});

test('a scan that only its metadata turns goes upright, so that its region fits in any program', async () => {
  const { save, asAgent, computer } = await filedResearch();
  const bytes = (await leaf(300, 400, 'northwest')).withMetadata({ orientation: 6 }).jpeg().toBuffer();
  await save(1, 1, { bytes });
  await asAgent('find', 'add', 'B1:1', '--event', 'other', '--person', 'Jan');
  const { files } = await asAgent('export', '--format', 'tropy', '--to', join(computer.dir, 'out'));
  const { width, orientation } = await sharp(files[1]).metadata();
  expect([width, orientation]).toEqual([400, undefined]);
  expect(await darkCorners(readFileSync(files[1]))).toEqual(
    await darkCorners(
      await sharp(await bytes)
        .autoOrient()
        .toBuffer(),
    ),
  );
});

test('a find whose file is gone goes without a picture, and as unconfirmed', async () => {
  const { exported, dir, scans } = await researched();
  rmSync(join(dir, scans[0].path));
  expect(await exported('gedcom')).toMatchObject({ finds: 3, unconfirmed: 3, withoutPicture: ['F0001'] });
});

test.each(['gramps', 'gedcom', 'tropy', 'log'])(
  "%s replaces its own export when told to, and never the user's file",
  async (format) => {
    const { exported, out } = await researched();
    const { files } = await exported(format);
    expect((await exported(format)).code).toBe('file-exists');
    expect((await exported(format, '--replace')).files).toEqual(files);
    put(files[0], '0 HEAD\n1 SOUR Ahnenblatt');
    const before = treeOf(out);
    expect([(await exported(format, '--replace')).code, treeOf(out)]).toEqual(['file-exists', before]);
  },
);

test.each([
  ['baptism', [null, 'godfather', 'witness', 'husband'], []],
  ['baptism', [null, 'father', 'father'], []],
  ['baptism', ['father', 'mother'], []],
  ['baptism', ['son', 'daughter', 'mother', "mother's father"], ['-+2:0,1', '3+-:2']],
  ['marriage', ['groom', 'bride', 'father', 'mother'], ['0=1:']],
  ['marriage', ['groom', 'groom'], []],
  ['marriage', ['groom', 'bride', 'groom', 'bride'], []],
  ['burial', ['deceased', 'husband', 'son'], ['1=0:']],
  ['burial', ['deceased', 'widow'], ['0=1:']],
  ['burial', ['wife', 'husband'], ['1=0:']],
  ['burial', ['son', 'father', 'mother'], ['1+2:0']],
  ['marriage', ['wife', 'husband', "groom's father"], ['1=0:', '2+-:1']],
])('a %s with the roles %j states the families %j', (event, roles, families) => {
  const people = roles.map((role, key) => ({ role, key }));
  const written = ({ husband, wife, married, children }) =>
    `${husband?.key ?? '-'}${married ? '=' : '+'}${wife?.key ?? '-'}:${children.map(({ key }) => key)}`;
  expect(familiesOf({ event, people }).map(written)).toEqual(families);
});
