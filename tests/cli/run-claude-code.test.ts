import { existsSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { scan } from '../practice/scans.ts';
import { CAN_RUN_CLAUDE_CODE, claudeCode } from '../rig/claude-code.ts';
import { put } from '../rig/files.ts';
import { inProcessComputer } from '../rig/in-process.ts';

const bash = (command) => ({ name: 'Bash', input: { command } });
const FETCH_CLOSED_ARCHIVE = {
  name: 'WebFetch',
  input: { url: 'https://digi.archives.cz/da/', prompt: 'Read it.' },
};

describe.skipIf(!CAN_RUN_CLAUDE_CODE)('the real Claude Code', () => {
  let computer, claude;
  const calls = [];
  const script = (...next) => calls.splice(0, Infinity, ...next);
  const run = async () => (await computer.spawn(['run', '--json'], { env: claude.env })).json;

  beforeEach(async () => {
    computer = inProcessComputer();
    computer.home = computer.env.STROM_GUARD_HOME = join(computer.dir, 'Žofie Nová');
    claude = await claudeCode(computer, { calls });
    await computer.startResearch();
  }, 180_000);
  afterEach(() => {
    claude.close();
    computer.remove();
  });

  test('under strom run leaves a task waiting for images, and takes it up once they are in', async () => {
    await computer.ok('recordset', 'add', 'Marriages', '--url', 'https://digi.archives.cz/da/book');
    await computer.ok('task', 'add', 'Find the marriage of Marie Vlková', '--where', 'B1');

    // Nothing is set up yet, so the run brings its own hook.
    script(
      FETCH_CLOSED_ARCHIVE,
      bash('strom allow archive mza.cz --way browser'),
      bash('touch made-by-the-agent'),
      { name: 'Write', input: { file_path: join(computer.cwd, 'notes/plan.md'), content: 'Ask for 12.' } },
      bash('strom task wait T1 --images B1:12-13'),
    );
    const asksPermission = { id: 'T0002', wait: { on: 'strom allow archive mza.cz --way browser' } };
    const first = await run();
    expect(first).toMatchObject({
      ending: 'no-tasks',
      stopped: [],
      waiting: [{ id: 'T0001' }, asksPermission],
    });
    const [fetched, permitted] = claude.model.results();
    expect(fetched).toMatchObject({ isError: true, text: expect.stringContaining('strom task wait') });
    expect(permitted.text).toMatch(/unattended/);
    expect(
      ['made-by-the-agent', 'notes/plan.md'].map((file) => existsSync(join(computer.cwd, file))),
    ).toEqual([false, true]);

    const arrive = async (image) =>
      utimesSync(
        put(join(first.waiting[0].wait.folder, `${image}.jpg`), await scan(image, 600, 400).jpeg()),
        1,
        1,
      );
    const asked = claude.model.requests.length;
    await arrive(12);
    expect(await run()).toMatchObject({
      imagesTaken: 1,
      waiting: [{ wait: { missing: ['13'] } }, asksPermission],
    });
    expect(claude.model.requests).toHaveLength(asked);

    await computer.ok('setup', '--profile', join(computer.dir, 'profile'));
    await arrive(13);
    script(
      bash('strom task show T1'),
      FETCH_CLOSED_ARCHIVE,
      { name: 'mcp__strom-guard__check', input: { url: FETCH_CLOSED_ARCHIVE.input.url } },
      bash('strom search add "Vlková" --result found --task T1 --images B1:12-13'),
      bash('strom task done T1 --result "Married in 1851."'),
    );
    expect(await run()).toMatchObject({
      done: [{ id: 'T0001', result: 'Married in 1851.' }],
      found: [{ images: ['12', '13'] }],
      waiting: [asksPermission],
    });
    expect(claude.model.results()[0].text).toContain('The images are in');
    expect(claude.model.results()[1].text).toContain('strom task wait');
    expect(claude.model.results()[2]).toMatchObject({
      isError: false,
      text: expect.stringContaining('manual-only'),
    });
  }, 120_000);

  test('reads what set-up installs, except from settings with a comment, as doctor says', async () => {
    const settings = put(
      join(computer.env.HOME, '.claude/settings.json'),
      '\ufeff{\r\n  "theme": "dark"\r\n}\r\n',
    );
    await computer.ok('setup', '--profile', join(computer.dir, 'profile'));
    const observe = async () => {
      await claude.run(['--permission-mode=dontAsk']);
      const { checks } = (await computer.spawn(['doctor', '--json'], { env: claude.env })).json;
      return [
        claude.model.results()[0].text.includes('strom task wait'),
        checks.find(({ name }) => name === 'Hook for Claude Code').state,
      ];
    };

    script(FETCH_CLOSED_ARCHIVE);
    expect(await observe()).toEqual([true, 'ok']);
    expect(claude.model.context()).toContain('strom-guard: How to search online archives');
    put(settings, readFileSync(settings, 'utf8').replace('{', '{ // mine'));
    expect(await observe()).toEqual([false, 'ignored']);
  }, 120_000);
});
