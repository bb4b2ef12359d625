import { createHash } from 'node:crypto';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Libsql from 'libsql';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { sitesWithActivity } from '../../native-host/store/activity.ts';
import { Machine } from '../../native-host/store/machine.ts';
import { ROOT } from '../rig/computer.ts';
import { readJson, treeOf } from '../rig/files.ts';
import { inProcessComputer } from '../rig/in-process.ts';

function schemaOf(...path) {
  const db = new Libsql(join(...path));
  const rows = [
    'PRAGMA integrity_check',
    'PRAGMA user_version',
    'SELECT type, name, tbl_name FROM sqlite_master ORDER BY name',
  ]
    .concat(
      'SELECT t.name AS owner, c.name, c.type, c.pk FROM sqlite_master t, pragma_table_info(t.name) c ORDER BY 1, c.cid',
    )
    .map((sql) => db.prepare(sql).all());
  db.close();
  return rows;
}

describe.each([1, 2, 3, 4, 5, 6, 7])('format %d', (format) => {
  const FIXTURE = join(ROOT, `tests/fixtures/format-${format}`);
  const computer = inProcessComputer();
  const { ok } = computer;

  beforeAll(async () => {
    cpSync(FIXTURE, computer.dir, { recursive: true });
    computer.cwd = join(computer.dir, 'research');
    await ok('task', 'list');
  });
  afterAll(computer.remove);

  it('comes, once opened, to the schemas that this version makes afresh', async () => {
    const fresh = inProcessComputer();
    try {
      await fresh.startResearch();
      expect(schemaOf(computer.home, 'strom-guard.db')).toEqual(schemaOf(fresh.home, 'strom-guard.db'));
      expect(schemaOf(computer.cwd, 'research.db')).toEqual(schemaOf(fresh.cwd, 'research.db'));
    } finally {
      fresh.remove();
    }
  });

  it("keeps the computer's permissions, limits, own archives and log", async () => {
    const verdict = async (url, way) => ok('net', 'web', '--check', url, '--way', way);
    expect(await verdict('https://www.mza.cz/actapublica/1.jpg', 'browser')).toMatchObject({ code: 'ok' });
    expect(await verdict('https://fara.example/1.jpg', 'download')).toMatchObject({ tier: 'allowed' });
    expect(await verdict('https://own.example/census/1', 'fetch')).toMatchObject({ code: 'forbidden-path' });
    expect(await ok('archives', 'mza.cz')).toMatchObject({
      permission: { way: 'browser', detail: 'full' },
      paceSeconds: 20,
    });
    expect(await ok('config', 'get', 'web.perHost')).toMatchObject({ value: 25 });
    expect((await ok('net', 'log')).map(({ site, code }) => [site, code]).sort()).toEqual([
      ['closed.example', 'manual-only'],
      ['fara.example', 'ok'],
    ]);
  });

  it('shows in the request log what the ledger had counted, or what the log held', async () => {
    const counted = { url: 'https://fara.example/index', method: 'GET', way: 'fetch', session: 'first' };
    const robots = { url: 'http://rules.example/robots.txt', status: 200, cause: 'robots', evidence: 'seen' };
    expect(await ok('net', 'log', '--requests')).toMatchObject(
      format >= 5 ? [robots, { ...counted, evidence: 'reported' }] : [{ ...counted, evidence: 'unseen' }],
    );
    const machine = new Machine(computer.home);
    const totals = Object.fromEntries(
      sitesWithActivity(machine).map(({ site, ...counts }) => [site, counts]),
    );
    machine.db.close();
    expect(totals).toMatchObject({
      'closed.example': { sent: 0, refusals: 1 },
      'fara.example': format >= 5 ? { sent: 1 } : { unseen: 1 },
    });
  });

  it('keeps every record and image of the research, and its waits go on', async () => {
    const research = await ok('export');
    expect(research).toMatchObject({
      name: 'Horákovi',
      repos: [{ name: 'SOA Třeboň' }, { automation: 'allowed' }, { automation: 'manual' }],
      recordsets: [{ title: 'Narození', repo: 'R0001', offset: 2 }, { title: 'Marriages' }],
      tasks: [
        { state: 'waiting', where: ['B0001'], wait: { kind: 'images', saved: ['40'], missing: ['41'] } },
        { state: 'done', result: 'Married in 1805.', notes: [{ text: 'The images are in: B0002:7-8.' }] },
        { type: 'request', wait: { kind: 'check', url: 'https://fara.example/index' } },
        { state: 'open', notes: [{ origin: 'terminal', text: 'The human answered: Lhota' }] },
      ],
      searches: [{ result: 'found', task: 'T0002', images: ['7', '8'] }],
      images: [
        { image: '40', superseded: expect.any(String) },
        { image: '40', folio: '28v', superseded: null },
        { image: '7' },
        { image: '8' },
        ...(format >= 3 ? [{ image: '9' }] : []),
      ],
    });
    for (const { path, sha256, citation, superseded } of research.images) {
      expect(createHash('sha256').update(readFileSync(path)).digest('hex')).toBe(sha256);
      expect(readJson(`${path}.json`).citation).toBe(format >= 4 && superseded ? null : citation);
    }
    expect(await ok('web', 'config')).toMatchObject({ search: false, fetch: true });
    expect((await ok('waiting', '--all')).groups.map(({ name }) => name)).toEqual([
      'Fara Lhota',
      'SOA Třeboň',
    ]);
    expect((await ok('media', 'add', '--inbox', '--waiting')).woken).toEqual(['T0001']);
  });

  it('knows where each number came from, or that this was not recorded', async () => {
    const evidence = (await ok('media', 'list', 'B2')).map(({ numberedBy, confirmed }) => [
      numberedBy,
      confirmed,
    ]);
    const [named, unknown] = [
      ['name', true],
      [null, null],
    ];
    expect(evidence).toEqual(format >= 3 ? [named, named, ['claim', false]] : [unknown, unknown]);
    expect((await computer.human(['media', 'confirm', 'B1:40'])).code).toBe(0);
    const [{ path }] = await ok('media', 'list', 'B1');
    expect(readJson(`${path}.json`)).toMatchObject({ numberedBy: 'human', confirmed: true, folio: '28v' });
  });

  it('keeps its marks with their pictures and its rights, or has none', async () => {
    if (format >= 6) await ok('media', 'move', 'B2:9', 'B2:10');
    const { marks, recordsets } = await ok('export');
    if (format < 6) return expect([marks, recordsets[1].statement]).toEqual([[], null]);
    expect(recordsets[1]).toMatchObject({
      rights: 'CC0',
      statement: 'Fara Lhota',
      imageList: 'https://fara.example/iiif/2/manifest',
    });
    expect(marks).toMatchObject([
      { image: '1', kind: 'blank', author: 'agent' },
      { image: '7', year: 1804, lastYear: 1805, section: 'Lhota', note: 'faded', author: 'human' },
      { image: '10', year: 1807, changed: false },
    ]);
  });

  it('keeps its finds with their verdicts, and takes new ones', async () => {
    await ok('find', 'add', 'B1:40', '--event', 'baptism', '--person', 'Marie');
    const kept = [
      {
        ...{ date: '1805-02-12', house: '12', image: '7', region: '4,8,24,16', confirmed: true },
        people: [{ role: 'groom', name: 'Jan Horák', written: 'Joannes Horak' }, { name: 'Marie Nová' }],
        transcript: 'Joannes\net Maria',
      },
      { rejected: true, remark: 'It is Alena', doubt: 'faded' },
    ];
    expect(await ok('find', 'list')).toMatchObject([...(format >= 7 ? kept : []), { image: '40' }]);
  });

  it('knows which pictures its search and its finished task rested on', async () => {
    expect(await ok('recordset', 'coverage', 'B2')).toMatchObject({ searched: '7-8' });
    expect((await computer.human(['media', 'withdraw', 'B2:8', '--json'])).json.flagged).toEqual([
      'Q0001',
      'T0002',
    ]);
  });

  if (format >= 4)
    it('can still undo what was mended', async () => {
      await ok('undo', 'C1');
      expect(await ok('task', 'show', 'T5')).toMatchObject({ what: 'Find Josef', where: ['B0002'] });
    });

  it('holds no path of the computer that made it', () => {
    const files = Object.entries(treeOf(FIXTURE));
    expect(files.length).toBeGreaterThan(10);
    for (const [name, content] of files)
      expect(content ?? '', name).not.toMatch(/strom-format-|\/(?:tmp|home|Users)\//);
  });

  if (format >= 2)
    it('keeps what robots.txt asked', async () => {
      const check = (path) => ok('net', 'web', '--check', `http://rules.example${path}`);
      expect(await check('/secret/1')).toMatchObject({ code: 'robots-path' });
      expect(await check('/secret/open')).toMatchObject({ code: 'ok', gapMs: 7000 });
    });
});
