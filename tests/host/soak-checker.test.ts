import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { faultsIn, sha256 } from '../soak/checker.ts';

test('the checker finds a refused human, a page of a closed site, and images lost, doubled or misnumbered', () => {
  const media = mkdtempSync(join(tmpdir(), 'strom-'));
  onTestFinished(() => rmSync(media, { recursive: true }));
  for (const [name, bytes] of [
    ['1.jpg', 'one'],
    ['2.jpg', 'one'],
  ])
    writeFileSync(join(media, name), bytes);
  const faults = faultsIn({
    log: [{ host: 'a.test', path: '/page/1', time: 5000 }],
    sites: { 'a.test': { seconds: 1 } },
    closures: [{ host: 'a.test', from: 0, to: 9000 }],
    humanUrls: ['https://a.test/page/human-1'],
    media,
    inbox: join(media, 'none'),
    scans: { 1: sha256('one'), 2: sha256('two'), 3: sha256('three') },
    promised: ['1', '3'],
    listed: [{ image: '1', path: join(media, '1.jpg') }],
  });
  expect(faults.map((fault) => fault.split(':')[0])).toEqual([
    'page of a closed or resting site',
    'the human was refused',
    'doubled image',
    'misnumbered image',
    'doubled image',
    'lost image',
  ]);
});
