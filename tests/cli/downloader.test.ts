import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { vouch } from '../../native-host/store/tiers.ts';
import { serveThumbnailPages } from '../practice/list-pages.ts';
import { computerForTest } from '../rig/backups.ts';
import { mcpClient } from '../rig/mcp-client.ts';
import { onlineResearch } from '../rig/online-research.ts';

const HOST = 'thumbnails.example';
const RECIPE = {
  id: 'own',
  images: {
    at: `${HOST}/jednostka/`,
    each: 'ul.skan > li',
    address: { select: 'a', attribute: 'href' },
    position: '.number-of-scan',
    count: 'h3',
    facts: { title: 'h2' },
  },
};

test('a recipe comes back from a backup', async () => {
  const computer = computerForTest();
  await computer.startResearch();
  const [file, zip, again] = ['own.json', 'backup.zip', 'Again'].map((name) => join(computer.dir, name));
  writeFileSync(file, JSON.stringify(RECIPE));
  await computer.ok('downloader', 'add', file);
  await computer.asHuman('backup', '--to', zip);
  await computer.asHuman('restore', zip, '--dir', again);
  const { stdout } = await computer.run(['downloader', 'list', '--research', again]);
  expect(stdout).toContain(`own  untested  ${HOST}/jednostka/`);
});

test('an agent with only tools writes a recipe, sees its samples, and downloads by it', async () => {
  const { archive, computer, machine, close } = await onlineResearch();
  onTestFinished(close);
  vouch(machine, HOST);
  serveThumbnailPages(archive, HOST, { count: 3 });
  const client = await mcpClient(computer);
  const call = async (name, input = {}) => (await client.callTool({ name, arguments: input })).content;
  const url = `https://${HOST}/jednostka/7`;

  expect((await call('downloaders'))[1].text).toContain('A recipe is JSON');
  const added = JSON.parse((await call('downloader_add', { recipe: RECIPE }))[0].text);
  expect(added.next).toMatchObject([{ tool: 'downloader_test' }]);
  const tried = await call('downloader_test', { id: 'own', at: url });
  expect(tried.map(({ type }) => type)).toEqual(['text', 'image', 'image']);
  await call('recordset', { id: 'B1', url });
  const { taken } = JSON.parse((await call('download', { task: 'T1', images: 'B1:3' }))[0].text);
  expect(taken).toMatchObject([{ image: '3', confirmed: true }]);
});
