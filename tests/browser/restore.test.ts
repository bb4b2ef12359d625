import { expect, onTestFinished, test } from 'vitest';
import { RESTORE_FLAGS, tryRestoring } from '../practice/restoring.ts';
import { startStage } from '../rig/stage.ts';
import { sleep, until } from '../rig/until.ts';

const STRAYS = ['ungrouped', 'dissolved'];

async function restoringStage(guarded) {
  const stage = await startStage({ guarded, installed: true, flags: RESTORE_FLAGS });
  onTestFinished(stage.close);
  return stage;
}

test("control: without the guard, a restored session asks again for the agent's page", async () => {
  expect(await tryRestoring(await restoringStage(false), ['agent', ...STRAYS])).toEqual(['agent', ...STRAYS]);
});

test("an agent's tab outside its group is restored as the agent's, time after time", async () => {
  const stage = await restoringStage(true);
  expect(await tryRestoring(stage, [...STRAYS, 'human'])).toEqual(['human']);
  await stage.connected();
  await sleep(3000);
  await stage.restart();
  const tabs = await until(async () => {
    const found = (await stage.agent.tabs()).filter(({ url }) => /secret\/(?:ungrouped|dissolved)/.test(url));
    return found.length === STRAYS.length && found;
  });
  for (const { id } of tabs) {
    await stage.agent.run((tab) => chrome.tabs.update(tab, { active: true }), id);
    await until(async () => (await stage.agent.tab(id)).title.includes('Not opened'), 'the refusal');
  }
  expect(stage.archive.log.filter(({ path }) => /ungrouped|dissolved/.test(path))).toEqual([]);
});

test("a restored session asks for the human's page, and not for the one refused to the agent", async () => {
  const stage = await restoringStage(true);
  expect(await tryRestoring(stage, ['agent', 'human'])).toEqual(['human']);

  const human = await stage.page(({ url }) => url.includes('/secret/human'));
  const { entries } = await human.send('Page.getNavigationHistory');
  expect(entries.map(({ url }) => new URL(url).pathname)).toEqual(['/secret/human']);

  // Without a tab of the agent's, the next start has no rule for the human's.
  const worker = await stage.worker();
  const lasting = () =>
    worker.evaluate(async () =>
      (await chrome.declarativeNetRequest.getDynamicRules()).filter(
        (rule) => !rule.condition.initiatorDomains,
      ),
    );
  expect(await lasting()).not.toEqual([]);
  const { id, windowId } = (await stage.agent.tabs()).find(({ url }) => url.includes('/secret/agent'));
  await stage.agent.run((window) => chrome.tabs.create({ windowId: window, url: 'about:blank' }), windowId);
  await stage.agent.close(id);
  await until(async () => (await lasting()).length === 0, 'the lasting rule to go');
});
