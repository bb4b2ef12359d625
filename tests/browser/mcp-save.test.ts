import { afterAll, beforeAll, expect, test } from 'vitest';
import { checkMarks } from '../practice/scans.ts';
import { wholeScan } from '../practice/viewers.ts';
import { AGENT } from '../rig/computer.ts';
import { mcpClient } from '../rig/mcp-client.ts';
import { startSaving } from '../rig/saving.ts';

let stage;
beforeAll(async () => void (stage = await startSaving()));
afterAll(() => stage?.close());

test('the MCP tool saves what the viewer shows, and comes back with a preview of that scan', async () => {
  const book = await stage.newBook();
  await stage.agent.open(book.viewer('img'));
  const client = await mcpClient(stage.computer, AGENT);

  const { json, more } = await client.call('save', {
    task: book.task,
    image: book.image,
    at: book.viewer('img'),
  });

  expect(json).toMatchObject({ width: 2000, woken: [book.task] });
  expect(book.filed()).toMatchObject([{ number: String(book.image) }]);
  const preview = await checkMarks(Buffer.from(more[0].data, 'base64'), wholeScan(book.image));
  expect(preview).toMatchObject({ width: 1200, wrong: [] });
  expect(preview.marks).toBeGreaterThan(0);
});
