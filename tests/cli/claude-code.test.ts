import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { claudeHooks } from '../../native-host/install/hook-groups.ts';
import { startArchive } from '../practice/archive.ts';
import { CAN_RUN_CLAUDE_CODE, claudeCode, claudeCodeBinary } from '../rig/claude-code.ts';
import { scratchComputer, STROM } from '../rig/computer.ts';

const CLOSED = 'https://www.familysearch.org/ark:/1';
const fetching = (url) => ({ name: 'WebFetch', input: { url, prompt: 'Read it.' } });
const curl = { name: 'Bash', input: { command: `curl -s --cacert "$NODE_EXTRA_CA_CERTS" ${CLOSED}` } };

function hooksRunning(program) {
  const hooks = claudeHooks({ platform: 'linux' }, {});
  for (const group of Object.values(hooks).flat())
    Object.assign(group.hooks[0], { command: process.execPath, args: [program, 'hook'] });
  return hooks;
}

describe.skipIf(!CAN_RUN_CLAUDE_CODE)('the real Claude Code, offline', () => {
  let archive, computer;
  beforeAll(async () => {
    await claudeCodeBinary();
    archive = await startArchive();
    computer = scratchComputer({ proxy: archive.proxy, env: archive.env });
    await computer.startResearch();
  }, 300_000);
  beforeEach(() => void archive.log.splice(0));
  afterAll(async () => {
    await archive.close();
    computer.remove();
  });

  async function modelAfter(calls, hooks) {
    const claude = await claudeCode(computer, { calls, ports: [archive.httpPort] });
    const settings = { skipWebFetchPreflight: true, permissions: { allow: ['WebFetch', 'Bash'] }, hooks };
    const result = await claude.run(['--settings', JSON.stringify(settings)]).finally(claude.close);
    expect(result.code, result.stderr + result.stdout).toBe(0);
    return claude.model;
  }

  test('reaches a closed address without the hook', async () => {
    await modelAfter([fetching(CLOSED), curl], {});
    expect(archive.requests('www.familysearch.org')).toHaveLength(2);
  });

  test('is briefed, is refused it, reads why, and the archive hears nothing', async () => {
    const model = await modelAfter([fetching(CLOSED), curl], hooksRunning(STROM));
    expect(model.context()).toContain('Never pass a check for a human');
    const refusal = {
      isError: true,
      text: expect.stringMatching(/strom \(forbidden\).*--result inconclusive/),
    };
    expect(model.results()).toEqual([refusal, refusal]);
    expect(archive.log).toEqual([]);
  });

  test('reads an open page after robots.txt, and stays away after a 429', async () => {
    archive.route('parish.example', /^\/2/, (_, response) =>
      response.writeHead(429, { 'retry-after': '600' }).end(),
    );
    const model = await modelAfter(
      [1, 2, 3].map((page) => fetching(`https://parish.example/${page}`)),
      hooksRunning(STROM),
    );
    expect(archive.log.map(({ path }) => path)).toEqual(['/robots.txt', '/1', '/2']);
    expect(model.results()[2].text).toMatch(/strom \(resting\).*10 min/);
  });

  test('with strom gone, loses the web and keeps its shell', async () => {
    const calls = [fetching(CLOSED), { name: 'Bash', input: { command: 'echo still here' } }];
    const model = await modelAfter(calls, hooksRunning(`${STROM}.gone`));
    expect(model.results()).toMatchObject([{ isError: true }, { isError: false, text: 'still here' }]);
    expect(archive.log).toEqual([]);
  });
});
