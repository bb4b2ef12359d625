import { randomBytes } from 'node:crypto';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { vouch } from '../../native-host/store/tiers.ts';
import { htmlText } from '../../native-host/web/html-text.ts';
import { DOWNLOADER_GAP_MS } from '../../policy/pace.ts';
import { scan } from '../practice/scans.ts';
import { onlineResearch } from '../rig/online-research.ts';
import { median, report, timeOf } from './figures.ts';

let online;
beforeAll(async () => (online = await onlineResearch()));
afterAll(() => online.close());

test('memory of a large fetch', async () => {
  const { archive, computer } = online;
  const megabyte = randomBytes(2 ** 20);
  archive.route('files.example', /^\/(\d+)\.zip$/, (request, response, [, size]) =>
    pipeline(Readable.from(Array(Number(size)).fill(megabyte)), response),
  );
  const [meter, peakFile] = ['meter.cjs', 'peak'].map((name) => join(computer.dir, name));
  writeFileSync(
    meter,
    `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(peakFile)}, String(process.resourceUsage().maxRSS)))`,
  );
  const peakOf = async (size) => {
    const env = { NODE_OPTIONS: `--require ${JSON.stringify(meter)}` };
    const { json } = await computer.run(['web', 'fetch', `https://files.example/${size}.zip`, '--json'], {
      env,
    });
    expect(statSync(json.path).size).toBe(size * 2 ** 20);
    return Number(readFileSync(peakFile, 'utf8')) / 1024;
  };
  const small = await peakOf(1);
  const basis = `peak resident memory over HTTPS; ${small.toFixed(0)} MB for a fetch of 1 MB`;
  report({ what: 'web fetch of 200 MB', value: await peakOf(200), atMost: 150, unit: 'MB', basis });
});

test.each([
  ['an index', '<tr><td rowspan=2>1801<td>Jan<br>Novák<tr><td><a href="/scan?id=1">Lhota</a>'],
  ['rows that all reach down', '<tr><td rowspan=0 colspan=1000>x'],
  ['tables in tables', '<tr><td>x<td><table>'],
])('time of a page as text: %s', (what, piece) => {
  const cpuTimeOf = (bytes) => {
    const html = `<table>${piece.repeat(bytes / piece.length)}`;
    const start = process.cpuUsage();
    htmlText(html, 'https://archive.example/');
    return process.cpuUsage(start).user / 1000;
  };
  const [small, large] = [1e6, 4e6].map((bytes) => median([1, 2, 3].map(() => cpuTimeOf(bytes))));
  const basis = `processor time, median of 3: ${large.toFixed(0)} ms against ${small.toFixed(0)} ms`;
  report({ what: `text of 4 MB against 1 MB, ${what}`, value: large / small, atMost: 5, basis });
});

test('time of a download', async () => {
  const { archive, computer, machine } = online;
  const count = 20;
  const pages = [];
  for (let number = 1; number <= count; number++) pages[number] = await scan(number, 3500, 2500).jpeg();
  archive.route('open.example', /^\/(\d+)\.jpg$/, (request, response, [, number]) =>
    response.end(pages[number]),
  );
  vouch(machine, 'open.example');

  const time = await timeOf(async () => {
    const { taken } = await computer.ok(
      'media',
      'fetch',
      'T1',
      '--images',
      `B1:1-${count}`,
      '--from',
      'https://open.example/{n}.jpg',
    );
    expect(taken).toHaveLength(count);
  });
  const times = archive.requests('open.example', /jpg/).map((entry) => entry.time);
  expect(Math.min(...times.slice(1).map((each, index) => each - times[index]))).toBeGreaterThanOrEqual(
    DOWNLOADER_GAP_MS,
  );
  const paced = (count - 1) * DOWNLOADER_GAP_MS;
  const basis = `the whole command, ${(time / 1000).toFixed(1)} s, against ${paced / 1000} s of gaps; scans of 3500×2500 over HTTPS`;
  report({ what: `download of ${count} images`, value: time / paced, atMost: 1.05, basis });
});
