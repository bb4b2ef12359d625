import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { storeOwnArchive } from '../../native-host/store/archive-list.ts';
import { serveBrowserTools } from '../practice/browser-server.ts';
import { checkMarks } from '../practice/scans.ts';
import { SMALL, smallScan } from '../practice/viewer-cases.ts';
import { mountViewers } from '../practice/viewers.ts';
import { CAN_RUN_CLAUDE_CODE, claudeCode } from '../rig/claude-code.ts';
import { put } from '../rig/files.ts';
import { gapsOf } from '../rig/guard-stage.ts';
import { expectEachOnce } from '../rig/saving.ts';
import { startStage } from '../rig/stage.ts';

const HOST = 'parish.test';
const BOOK = `https://${HOST}/viewer/osd-book/1?${SMALL}`;
const NOTE = 'Jan Novák, house\u00a012\n# entry 3';
const browser = (name, input = {}) => ({ name: `mcp__stand-in__${name}`, input });
const strom = (name, input) => ({ name: `mcp__strom-guard__${name}`, input: { task: 'T1', ...input } });

const CALLS = [
  { name: 'Bash', input: { command: 'strom task show T1' } },
  browser('tabs_context_mcp'),
  browser('navigate', { url: BOOK }),
  browser('get_page_text'),
  strom('save', { image: '40-42' }),
  strom('save', { image: '41' }),
  strom('searched', { query: 'Jan Novák', images: 'B1:40-42', result: 'found', note: NOTE }),
  strom('done', { result: 'Found on image 41.' }),
];

test.skipIf(!CAN_RUN_CLAUDE_CODE)(
  'under strom run, the real Claude Code opens a book, saves and reads three images, and finishes',
  async () => {
    const stage = await startStage({
      settings: { 'archive.pace': 2, 'agent.browserTools': 'mcp__stand-in__' },
    });
    onTestFinished(stage.close);
    const { archive, computer, agent } = stage;
    const server = await serveBrowserTools(agent);
    const claude = await claudeCode(computer, { calls: CALLS, ports: [server.port, archive.httpPort] });
    onTestFinished(() => [claude, server].forEach((each) => each.close()));
    const mcpServers = { 'stand-in': { type: 'http', url: `http://127.0.0.1:${server.port}/` } };
    put(join(computer.env.HOME, '.claude.json'), JSON.stringify({ mcpServers }));
    put(
      join(computer.env.HOME, '.claude/settings.json'),
      '{ "permissions": { "allow": ["mcp__stand-in"] } }',
    );

    mountViewers(archive);
    storeOwnArchive(stage.machine, { host: HOST, name: 'Parish', archive: 'parish', tier: 'restricted' });
    await stage.permit(HOST);
    await computer.startResearch();
    await computer.ok('recordset', 'add', 'Baptisms', '--url', BOOK, '--count', '300');
    await computer.ok('task', 'add', 'Find the baptism of Jan Novák', '--where', 'B1');

    const { json: report } = await computer.run(['run', '--json'], { env: claude.env });

    const results = claude.model.results();
    expect(results.filter(({ isError }) => isError)).toEqual([]);
    expect(report).toMatchObject({ done: [{ id: 'T0001' }], stopped: [], denied: [] });
    expect(results[2].text).toContain(`Navigated to ${BOOK}`);
    expect(results[3].text).toContain('Practice archive');
    expect(results.map(({ text }) => text).join()).not.toContain('127.0.0.1');
    expect(await computer.ok('search', 'list')).toMatchObject([{ result: 'found', note: NOTE }]);

    const pictures = claude.model.pictures();
    expect(pictures).toHaveLength(4);
    for (const [at, image] of [40, 41, 42, 41].entries()) {
      const { marks, wrong } = await checkMarks(pictures[at], smallScan(image));
      expect([marks > 0, wrong]).toEqual([true, []]);
    }

    expectEachOnce(archive.requests(HOST).map(({ path }) => path));
    const opens = archive.requests(HOST, /^\/viewer\/|\/4\d\.dzi$/);
    expect(opens).toHaveLength(4);
    expect(Math.min(...gapsOf(opens))).toBeGreaterThanOrEqual(2000);
    expect((await agent.tabs()).filter(({ url }) => url === BOOK)).toMatchObject([{ active: false }]);
  },
  240_000,
);
