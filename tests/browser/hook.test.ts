import { afterAll, beforeAll, expect, test } from 'vitest';
import { before, CHROME, runHook } from '../rig/hook-events.ts';
import { startStage } from '../rig/stage.ts';

const PAGE = 'https://www.mza.cz/actapublica/matrika/1';

let stage;
beforeAll(async () => (stage = await startStage()));
afterAll(() => stage?.close());

test('the hook judges a page tool by what the real tab shows, as the permission comes and goes', async () => {
  const { agent, computer } = stage;
  const tabId = await agent.newTab();
  const hook = (tool, input) => runHook(computer, before(CHROME + tool, { tabId, ...input }));
  expect(await hook('navigate', { url: PAGE })).toMatchObject({ decision: 'deny', code: 'needs-permission' });

  const asking = computer.agent('allow', 'archive', 'mza.cz', '--way', 'browser');
  await stage.answer('yes');
  expect((await asking).json).toMatchObject({ site: 'mza.cz', way: 'browser' });
  // Opened behind the hook's back, so only the extension can say where the tab is.
  await agent.open(PAGE, tabId);
  expect(await hook('get_page_text')).toEqual({ decision: 'pass' });

  await computer.ok('archives', 'add', 'mza.cz', '--forbid', '/actapublica/matrika/');
  expect(await hook('get_page_text')).toMatchObject({ decision: 'deny', code: 'forbidden-path' });
  expect(await hook('navigate', { url: 'https://docs.example/' })).toEqual({ decision: 'pass' });
});
