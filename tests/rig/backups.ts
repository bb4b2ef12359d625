import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { bookSlot, recordRefusal } from '../../native-host/store/ledger.ts';
import { Machine } from '../../native-host/store/machine.ts';
import { learnFromAnswer } from '../../native-host/store/rests.ts';
import { jpeg } from '../practice/saved-files.ts';
import { put } from './files.ts';
import { inProcessComputer } from './in-process.ts';
import { logRequest } from './past-activity.ts';

export const LETTER_DATE = new Date('1998-05-04T03:02:01.000Z');
export const KEY = 'k3y-that-stays-at-home';

export function withMachine(computer, work) {
  const machine = new Machine(computer.home);
  try {
    return work(machine);
  } finally {
    machine.db.close();
  }
}

/** A computer for one test. `asHuman` insists on success, and `codeAt` gives the verdict on an address. */
export function computerForTest(options = {}) {
  const computer = inProcessComputer(options);
  onTestFinished(computer.remove);
  return Object.assign(computer, {
    async asHuman(...args) {
      const result = await computer.human([...args, '--json']);
      if (result.code !== 0) throw new Error(`strom ${args.join(' ')}: ${result.stdout}`);
      return result.json;
    },
    codeAt: async (url, way = 'fetch') =>
      (await computer.run(['net', 'web', '--check', url, '--way', way, '--json'])).json.code,
  });
}

/** The archive has turned strom's client away twice, a day apart. */
export function refuseClient(machine, site) {
  learnFromAnswer(machine, site, { status: 403, client: 'own' });
  machine.db.run('UPDATE client_refusals SET at = at - 90000000 WHERE site = ?', site);
  learnFromAnswer(machine, site, { status: 403, client: 'own' });
}

/** A research with a scan and files of the user's, on a computer with a rule of every kind. */
export async function computerInUse() {
  const computer = computerForTest();
  const { ok, asHuman } = computer;
  const dir = await computer.startResearch('Horákovi');
  await ok('recordset', 'add', 'Narození');
  await ok('task', 'add', 'Find Marie');
  await asHuman('media', 'add', put(join(computer.dir, '40.jpg'), await jpeg(1)), '--recordset', 'B1');
  utimesSync(put(join(dir, 'Dopisy/babička.txt'), 'Milá Anno'), LETTER_DATE, LETTER_DATE);
  put(join(dir, 'inbox/41.jpg'), await jpeg(2));
  put(join(dir, 'empty.txt'));

  await ok('archives', 'add', 'closed.example', '--tier', 'manual');
  await ok('archives', 'add', 'own.example', '--forbid', '/census/', '--pace', '15');
  await asHuman('archives', 'add', 'open.example', '--tier', 'allowed');
  await asHuman('allow', 'archive', 'fara.example', '--way', 'slow');
  await asHuman('allow', 'archive', 'byhand.example', '--way', 'manual');
  await asHuman('allow', 'host', 'fara.example', '--pace', '2', '--per-hour', '3');
  await asHuman('config', 'set', 'archive.perHour', '60');
  await asHuman('config', 'set', 'web.perHost', '500');
  await asHuman('config', 'set', 'web.transcriber', `listen --key ${KEY} {file}`);
  await computer.run(['web', 'connection', 'add', 'brave', '--json'], { input: `${KEY}\n` });
  withMachine(computer, (machine) => {
    refuseClient(machine, 'refusing.example');
    learnFromAnswer(machine, 'tired.example', { status: 429, client: 'own', retryAfter: '7200' });
    const request = { site: 'fara.example', way: 'fetch', url: 'https://fara.example/1' };
    for (let count = 0; count < 3; count++)
      bookSlot(machine, request, { state: 'sent', kind: 'page', session: 'one' });
    const { partOf } = logRequest(machine, request.url, { agoMs: 1000 });
    logRequest(machine, 'https://fara.example/křest.css', { partOf, status: null, failure: 'time-out' });
    recordRefusal(machine, { ...request, code: 'hourly-limit' }, 'one');
  });
  return computer;
}

/** Unpacks a ZIP with `unzip`, lets `change` at it, and packs it again with `zip` inside a folder. */
export function repacked(zip, change) {
  const [around, again] = [`${zip}.unpacked`, `${zip}.again.zip`];
  for (const path of [around, again]) rmSync(path, { recursive: true, force: true });
  mkdirSync(around);
  execFileSync('unzip', ['-q', zip, '-d', join(around, 'My backup')]);
  change(join(around, 'My backup'));
  execFileSync('zip', ['-qr', again, '.'], { cwd: around });
  return again;
}
