import { join } from 'node:path';
import sharp from 'sharp';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { scan } from '../practice/scans.ts';
import { CAN_RUN_CLAUDE_CODE, claudeCode } from '../rig/claude-code.ts';
import { put } from '../rig/files.ts';
import { inProcessComputer } from '../rig/in-process.ts';

const bash = (command) => ({ name: 'Bash', input: { command } });
const mcp = (tool, input) => ({ name: `mcp__strom-guard__${tool}`, input });
const TEXT = 'Anna, č.\u00a012\n# Entry 3: house #12';
const URL = 'https://archive.example/viewer#book=12';

describe.skipIf(!CAN_RUN_CLAUDE_CODE)('the real Claude Code under strom run', () => {
  let computer, claude;
  const calls = [];
  async function run(...script) {
    calls.splice(0, Infinity, ...script);
    await computer.spawn(['run', '--task', 'T1', '--json'], { env: claude.env });
    return claude.model.results();
  }

  beforeEach(async () => {
    computer = inProcessComputer();
    claude = await claudeCode(computer, { calls });
    await computer.startResearch();
    await computer.ok('recordset', 'add', 'Baptisms');
    await computer.ok('task', 'add', 'Find Anna', '--where', 'B1');
  }, 180_000);
  afterEach(() => {
    claude.close();
    computer.remove();
  });

  test('denies in Bash the text that the MCP tools store whole', async () => {
    const results = await run(
      bash('strom task note T1 "plain"'),
      bash('strom task note T1 "č.\u00a012"'),
      bash('strom task note T1 "Anna\n# Entry 3"'),
      mcp('note', { task: 'T1', text: TEXT }),
      mcp('repo', { name: TEXT, url: URL }),
      mcp('recordset', { title: TEXT, repo: 'R1', count: 300 }),
      mcp('recordset', { id: 'B2', url: URL }),
      mcp('task', { what: TEXT, where: 'B1, B2' }),
      mcp('wait', { task: 'T2', images: 'B2:4', on: TEXT, url: URL }),
      mcp('task', { what: TEXT, type: 'request' }),
      mcp('searched', { query: TEXT, result: 'found', task: 'T1', images: 'B1:4-5', note: TEXT }),
      mcp('done', { task: 'T1', result: TEXT }),
    );
    expect(results.map(({ isError }) => isError)).toEqual([false, true, true, ...Array(9).fill(false)]);
    for (const { text } of results.slice(1, 3)) expect(text).toMatch(/denied/);

    expect(await computer.ok('task', 'show', 'T1')).toMatchObject({
      ...{ state: 'done', result: TEXT },
      notes: [{ text: 'plain' }, { text: TEXT, origin: 'agent' }],
      searches: [{ query: TEXT, note: TEXT, images: ['4', '5'] }],
    });
    expect((await computer.ok('task', 'list')).slice(1)).toMatchObject([
      { what: TEXT, where: ['B0001', 'B0002'], wait: { on: TEXT, url: URL } },
      { what: TEXT, wait: { kind: 'decision' } },
    ]);
    expect(await computer.ok('repo', 'list')).toMatchObject([{ name: TEXT, url: URL }]);
    expect((await computer.ok('recordset', 'list'))[1]).toMatchObject({ title: TEXT, url: URL, count: 300 });
  }, 120_000);

  test('hands the model the pictures and the whole answer of the longest range', async () => {
    const numbers = Array.from({ length: 20 }, (_, at) => at + 1);
    const files = [];
    for (const number of numbers) {
      const page = number <= 6 ? scan(number, 2400, 1700) : scan(number, 600, 400);
      files.push(put(join(computer.dir, `${number}.jpg`), await page.jpeg()));
    }
    await computer.ok('media', 'add', ...files, '--recordset', 'B1');

    const [{ text, isError }, failed] = await run(
      mcp('save', { task: 'T1', image: '1-20' }),
      mcp('save', { task: 'T1', image: '2-21' }),
    );
    const { content } = claude.model.requests
      .at(-1)
      .messages.flatMap((message) => message.content)
      .find(({ type }) => type === 'tool_result');
    const pictures = content.filter(({ type }) => type === 'image');
    const sizes = await Promise.all(
      pictures.map(({ source }) => sharp(Buffer.from(source.data, 'base64')).metadata()),
    );
    expect([isError, sizes.map(({ width }) => width)]).toEqual([false, Array(6).fill(2000)]);
    expect(JSON.parse(content[0].text).saved).toHaveLength(20);
    expect(text).toMatch(/not shown here: B0001:7,.*B0001:20/);
    expect(text).not.toMatch(/truncated/i);
    expect(failed.text).toMatch(/For the rest: strom media save T1 --image 21-21.*in this order: B0001:2, /s);
  }, 120_000);
});
