import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { TOOL_KINDS } from '../../native-host/agent/browser-tools.ts';
import { toolArgs } from '../../native-host/run/agent-launch.ts';
import { Machine } from '../../native-host/store/machine.ts';
import { storePermission } from '../../native-host/store/permissions.ts';
import { PROTOCOL_VERSION, VERSION } from '../../protocol/identity.ts';
import { CAN_RUN_CLAUDE_CODE, claudeCode } from '../rig/claude-code.ts';
import { put } from '../rig/files.ts';
import { inProcessComputer } from '../rig/in-process.ts';
import { standInHost } from '../rig/stand-in-host.ts';

const BOOK = 'https://www.mza.cz/actapublica/matrika/detail/1';
const CHROME = 'mcp__claude-in-chrome__';
const bash = (command) => ({ name: 'Bash', input: { command } });

/** An MCP server that has the names of a browser's tools, and opens nothing. */
const NAMES_ONLY = `require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const results = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'mine', version: '1' } },
    'tools/list': { tools: ['navigate', 'browser_batch'].map((name) => ({ name, inputSchema: { type: 'object' } })) },
    'tools/call': { content: [{ type: 'text', text: 'Opened.' }] },
  };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: results[method] ?? {} }));
});`;

describe.skipIf(!CAN_RUN_CLAUDE_CODE)('the real Claude Code', () => {
  let computer, claude, machine;
  const calls = [];
  const script = (...next) => calls.splice(0, Infinity, ...next);
  const strom = (...args) => computer.spawn([...args, '--json'], { env: claude.env });
  /** Also those that it is only told of by name, to be loaded later. */
  const offered = (prefix) =>
    claude.model.context().match(new RegExp(`(?<=\\\\n|"name":")${prefix}\\w+`, 'g')) ?? [];

  beforeEach(async () => {
    computer = inProcessComputer();
    claude = await claudeCode(computer, { calls });
    script();
    await computer.startResearch();
    await computer.ok('recordset', 'add', 'Baptisms', '--url', BOOK);
    await computer.ok('task', 'add', 'Find the baptism', '--where', 'B1');
    machine = new Machine(computer.home);
    storePermission(machine, 'mza.cz', { way: 'browser', detail: 'readable' });
    await standInHost(machine, () => ({
      protocol: PROTOCOL_VERSION,
      version: VERSION,
      agentInstalled: true,
    }));
  }, 180_000);
  afterEach(() => {
    claude.close();
    machine.db.close();
    computer.remove();
  });

  test("is offered Claude in Chrome's tools without the banned ones, in a run and in a chat", async () => {
    claude.logInWithPlan();
    const among = (tools) => tools.filter((tool) => offered(CHROME).includes(CHROME + tool));
    const watched = ['navigate', 'switch_browser', ...TOOL_KINDS.banned];

    await claude.run(['--chrome']);
    expect(among(watched)).toEqual(expect.arrayContaining(['browser_batch', 'file_upload', 'gif_creator']));
    await strom('run');
    expect(among(watched)).toEqual(['navigate']);
    await claude.run(toolArgs(['mza.cz'], { otherBrowsers: [], unattended: false }));
    expect(among(watched)).toEqual(['navigate', 'switch_browser']);
  });

  test('has Claude in Chrome only with a plan, as doctor says', async () => {
    claude.logInWithPlan();
    const observe = async (more) => {
      const env = { ...claude.env, ...more };
      const { checks } = (await computer.spawn(['doctor', '--json'], { env })).json;
      const { stdout } = await claude.run(['--chrome', '--output-format=stream-json', '--verbose'], { env });
      return [
        checks.find(({ name }) => name === "Claude Code's login").state,
        stdout.includes(`${CHROME}navigate`),
      ];
    };
    const bedrock = {
      CLAUDE_CODE_USE_BEDROCK: '1',
      CLAUDE_CODE_SKIP_BEDROCK_AUTH: '1',
      AWS_EC2_METADATA_DISABLED: 'true',
      AWS_REGION: 'nowhere',
      ANTHROPIC_BEDROCK_BASE_URL: claude.env.ANTHROPIC_BASE_URL,
    };

    expect(await observe({})).toEqual(['ok', true]);
    expect(await observe({ ANTHROPIC_API_KEY: 'made-up' })).toEqual(['api-key', false]);
    expect(await observe({ CLAUDE_CODE_OAUTH_TOKEN: 'made-up' })).toEqual(['token', false]);
    expect(await observe(bedrock)).toEqual(['cloud', false]);
    put(join(computer.cwd, '.claude/settings.json'), '{ "apiKeyHelper": "echo made-up" }');
    expect(await observe({})).toEqual(['api-key', false]);
  });

  test("with an API key works with the user's other browser, once that is registered", async () => {
    expect((await strom('run')).json).toMatchObject({
      noBrowser: expect.stringContaining('API key'),
      stopped: [{ code: 'no-browser-tools' }],
    });
    await computer.ok('config', 'set', 'agent.browserTools', 'mcp__mine__');
    expect((await strom('run')).json).toMatchObject({
      ending: 'no-tasks',
      stopped: [{ code: 'no-browser-tools', reason: expect.stringContaining('started without') }],
    });

    const mine = { command: process.execPath, args: [put(join(computer.dir, 'mine.cjs'), NAMES_ONLY)] };
    put(join(computer.env.HOME, '.claude.json'), JSON.stringify({ mcpServers: { mine } }));
    put(join(computer.env.HOME, '.claude/settings.json'), '{ "permissions": { "allow": ["mcp__mine"] } }');
    const open = (url) => ({ name: 'mcp__mine__navigate', input: { url } });
    script(open(BOOK), open('https://digi.archives.cz/da/'), bash('strom task done T1'));
    expect((await strom('run')).json).toMatchObject({ done: [{ id: 'T0001' }], denied: [{ by: 'strom' }] });
    expect(claude.model.results()[0]).toMatchObject({
      isError: false,
      text: expect.stringContaining('Opened.'),
    });
    expect(new Set(offered('mcp__mine__'))).toEqual(new Set(['mcp__mine__navigate']));
    // The hook counted under the name that the run gave the session, and no other is left.
    expect(machine.db.all('SELECT ended FROM sessions')).toEqual([{ ended: 1 }, { ended: 1 }]);
  });

  test("at the plan's limit is started again after the reset, if that comes within the run's minutes", async () => {
    claude.logInWithPlan();
    script(bash('strom task done T1'));
    const limit = claude.model.limitFor(3600);
    const ended = await strom('run', '--minutes', '30');
    expect([ended.code, ended.json]).toMatchObject([
      7,
      {
        ending: 'rate-limit',
        resetsAt: new Date(limit.resetsAt * 1000).toISOString(),
        stopped: [{ code: 'rate-limit' }],
      },
    ]);

    const brief = claude.model.limitFor(3);
    const { stdout } = await computer.spawn(['run'], { env: claude.env });
    expect(stdout).toMatch(/at its limit\. Waiting until[^]*T0001 is done/);
    expect(brief.refused).toBe(1);
  });

  test('has its denied calls named in the report', async () => {
    claude.logInWithPlan();
    const closed = { name: 'WebFetch', input: { url: 'https://digi.archives.cz/da/', prompt: 'Read it.' } };
    script(
      bash('touch mine'),
      bash('touch mine'),
      closed,
      bash('strom task show T9'),
      bash('strom task done T1'),
    );
    const { denied, path } = (await strom('run')).json;
    expect(denied).toMatchObject([
      { task: 'T0001', tool: 'Bash', input: 'touch mine', by: 'claude-code', times: 2 },
      {
        tool: 'WebFetch',
        input: closed.input.url,
        by: 'strom',
        reason: expect.stringContaining('by hand only'),
      },
    ]);
    expect(readFileSync(path, 'utf8')).toMatch(/Denied to the agent\n {2}T0001 Bash touch mine \(2 times\)/);
  });
});
