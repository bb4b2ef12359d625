import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { inResearch } from '../../native-host/research/visits.ts';
import { fileImage } from '../../native-host/scans/intake/filing.ts';
import { Machine } from '../../native-host/store/machine.ts';
import { jpeg } from '../practice/saved-files.ts';
import { AGENT } from './computer.ts';
import { readJson } from './files.ts';
import { inProcessComputer } from './in-process.ts';

export const hashOf = (bytes) => createHash('sha256').update(bytes).digest('hex');

const seeds = new Map();

/** A picture that `seedAt` knows again. */
export async function page(seed) {
  const bytes = await jpeg(seed);
  seeds.set(hashOf(bytes), seed);
  return bytes;
}

export const seedAt = (path) => seeds.get(hashOf(readFileSync(path)));

/** Read from the disk alone: the picture in each file under `media/`, as `{ 'B0001/40.jpg': 40 }`. */
export function picturesIn(dir) {
  const names = readdirSync(join(dir, 'media'), { recursive: true }).map((name) =>
    name.replaceAll('\\', '/'),
  );
  const scans = names.filter((name) => /^B.*\.jpg$/.test(name));
  return Object.fromEntries(scans.map((name) => [name, seedAt(join(dir, 'media', name))]));
}

/** Read from the disk alone: each scan has its own sidecar, and is called by a bare number only if that claims it. */
export function expectNamesAndSidecarsAgree(dir) {
  const sidecars = readdirSync(join(dir, 'media'), { recursive: true }).filter((name) =>
    name.endsWith('.json'),
  );
  const scans = Object.keys(picturesIn(dir));
  expect(sidecars.map((name) => name.replaceAll('\\', '/')).sort()).toEqual(
    scans.map((name) => `${name}.json`).sort(),
  );
  for (const name of scans) {
    const { recordset, image, region, sha256, citation } = readJson(join(dir, 'media', `${name}.json`));
    expect(sha256, name).toBe(hashOf(readFileSync(join(dir, 'media', name))));
    const part = region === null ? '' : `.region-${region.replaceAll(',', '-')}`;
    if (image === null) expect([name, citation]).toEqual([expect.stringContaining('/set-aside/was-'), null]);
    else expect(name).toBe(`${recordset}/${image}${part}.jpg`);
  }
}

/** A research with two books, for one test. Commands run as an unattended agent, or with `asHuman` at a terminal. */
export async function filedResearch(options) {
  const computer = inProcessComputer(options);
  const dir = await computer.startResearch();
  const machine = new Machine(computer.home);
  onTestFinished(() => {
    machine.db.close();
    computer.remove();
  });
  await computer.ok(
    'recordset',
    'add',
    'Baptisms',
    '--count',
    '300',
    '--call-number',
    'N 12',
    '--url',
    'https://parish.example/book/1',
  );
  await computer.ok('recordset', 'add', 'Burials');
  const env = { ...AGENT, STROM_NONINTERACTIVE: '1' };
  const bench = {
    ...{ computer, dir, machine },
    asAgent: async (...words) => (await computer.run([...words, '--json'], { env })).json,
    asHuman: async (...words) => (await computer.human([...words, '--json'])).json,
    /** Files the page `seed` under a number, as a save from the browser does. */
    save: (
      number,
      seed = number,
      {
        book = 1,
        numberedBy = 'viewer',
        region = null,
        whenTaken = 'refuse',
        bytes = page(seed),
        ...source
      } = {},
    ) =>
      inResearch(machine, dir, async (research) => {
        const from = { way: 'browser', time: research.time(), ...source };
        const arrival = {
          book,
          number: String(number),
          numberedBy,
          region,
          bytes: await bytes,
          source: from,
        };
        return (await fileImage(research, arrival, whenTaken)).image;
      }),
    /** The pictures in force, as `{ 'B0001:40': 40 }`. */
    async held() {
      const images = (await computer.ok('media', 'list')).filter(
        ({ region, fault }) => region === null && !fault,
      );
      return Object.fromEntries(
        images.map(({ recordset, image, path }) => [`${recordset}:${image}`, seedAt(path)]),
      );
    },
  };
  return bench;
}
