import { expect, test } from 'vitest';
import { scanHandlers } from '../../native-host/entries/browser/page-scans.ts';
import { filedResearch, hashOf } from '../rig/filed-research.ts';

test('a scan is served once, from an address of its own, and to no other origin', async () => {
  const { save, machine, dir } = await filedResearch();
  const { id, sha256 } = await save(14);
  const offer = scanHandlers({ machine, env: {} })['research.scan'];
  const [{ url }, other] = [
    await offer({ research: dir, record: id, sha256 }),
    await offer({ research: dir, record: id, sha256 }),
  ];
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\da-f]{32}$/);
  expect(other.url).not.toBe(url);
  for (const path of ['/', '/media/B0001/14.jpg', `/${sha256}`])
    expect((await fetch(new URL(path, url))).status).toBe(404);

  const answer = await fetch(url, { headers: { origin: 'https://page.example' } });
  expect(hashOf(Buffer.from(await answer.arrayBuffer()))).toBe(sha256);
  expect(answer.headers.get('cross-origin-resource-policy')).toBe('same-origin');
  expect(answer.headers.has('access-control-allow-origin')).toBe(false);
  expect((await fetch(url)).status).toBe(404);
  await expect(offer({ research: dir, record: id, sha256: 'another' })).rejects.toMatchObject({
    code: 'file-changed',
  });
});
