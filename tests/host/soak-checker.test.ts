import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { imageFaults, requestJudge, sha256 } from '../soak/checker.ts';

test('the checker finds images lost, doubled or misnumbered', () => {
  const media = mkdtempSync(join(tmpdir(), 'strom-'));
  onTestFinished(() => rmSync(media, { recursive: true }));
  for (const [name, bytes] of [
    ['1.jpg', 'one'],
    ['2.jpg', 'one'],
  ])
    writeFileSync(join(media, name), bytes);
  const faults = imageFaults({
    media,
    inbox: join(media, 'none'),
    scans: { 1: sha256('one'), 2: sha256('two'), 3: sha256('three') },
    promised: ['1', '3'],
    listed: [{ image: '1', path: join(media, '1.jpg') }],
  });
  expect([...faults].map((fault) => fault.split(':')[0])).toEqual([
    'doubled image',
    'misnumbered image',
    'doubled image',
    'lost image',
  ]);
});

test('it finds a refused human, and each request that breaks a rule', () => {
  const humanUrls = new Set(['https://a.test/page/human-1', 'https://a.test/page/human-2']);
  const run = {
    closures: [{ host: 'a.test', from: 0, to: 9000 }],
    stops: [{ from: 20_000, to: 30_000 }],
    humanUrls,
  };
  const { judge, atEnd } = requestJudge({ 'a.test': { seconds: 1 } }, run);
  const kindsAt = (time, path) => judge([{ host: 'a.test', path, time }]).map((fault) => fault.split(':')[0]);
  expect(kindsAt(5000, '/page/1')).toEqual(['page of a closed or resting site']);
  expect(kindsAt(10_000, '/page/2')).toEqual([]);
  expect(kindsAt(10_500, '/content/click')).toEqual(['click under the pace']);
  expect(kindsAt(11_000, '/content/script/1')).toEqual(['script under the pace']);
  expect(kindsAt(15_000, '/closed/click')).toEqual(['closed by robots.txt']);
  expect(kindsAt(20_900, '/alive.gif')).toEqual([]);
  expect(kindsAt(21_100, '/alive.gif')).toEqual(['request after Stop']);
  expect(kindsAt(22_000, '/page/human-2')).toEqual([]);
  expect(atEnd()).toEqual(['the human was refused: https://a.test/page/human-1']);
});
