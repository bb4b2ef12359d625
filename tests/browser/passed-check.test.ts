import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { Research } from '../../native-host/research/research.ts';
import { sendPage } from '../practice/archive.ts';
import { deskOf } from '../rig/desk.ts';
import { guardStage } from '../rig/guard-stage.ts';
import { inWorker, openPopup } from '../rig/pages.ts';
import { until } from '../rig/until.ts';

const stage = guardStage({ settings: { 'archive.pace': 0.1 } });
let desk;
beforeAll(() => {
  desk = deskOf(Research.create(stage.machine, join(stage.computer.dir, 'Family'), 'Family'));
});

const noted = async () =>
  (await inWorker(stage, async () => (await chrome.storage.session.get('checks')).checks ?? [])).map(
    ([id]) => id,
  );

/** A tab of the agent's at a check, and a task that waits for it. `pass` is what the archive remembers. */
async function atCheck() {
  const site = await stage.site();
  let passed = false;
  site.route(/^\/book/, (_, response) =>
    sendPage(response, passed ? 'Births' : '<altcha-widget>Human?</altcha-widget>'),
  );
  const tabId = await stage.agent.open(site.url('/book'));
  await until(async () => (await noted()).includes(tabId), 'the check to be seen');
  return { site, tabId, task: desk.wait({ check: site.url('/book') }), pass: () => (passed = true) };
}

async function byHuman({ tabId, site }, path) {
  await (await openPopup(stage, tabId)).push('Take over');
  await (await openPopup(stage, tabId)).shows('You have taken over');
  const before = site.requests().length;
  await inWorker(
    stage,
    (id, url) => (url ? chrome.tabs.update(id, { url }) : chrome.tabs.reload(id)),
    tabId,
    path ? site.url(path) : '',
  );
  await until(() => site.requests().length > before, "the human's request");
  await stage.agent.settled(tabId);
}
const handBack = async ({ tabId }) => (await openPopup(stage, tabId)).push('Hand back');

test('a task returns once its check is passed, and not when the check stays, is left or is closed', async () => {
  const [stays, left, closed, kept, ended] = [
    await atCheck(),
    await atCheck(),
    await atCheck(),
    await atCheck(),
    await atCheck(),
  ];
  await byHuman(stays);
  await handBack(stays);
  await byHuman(left, '/help');
  await handBack(left);
  await inWorker(stage, (id) => chrome.tabs.remove(id), closed.tabId);
  kept.pass();
  await byHuman(kept);

  // This one comes last, so by its return the others have had their time.
  await stage.agent.evaluate(ended.tabId, () => document.querySelector('altcha-widget').remove());
  await until(() => ended.task.state() === 'open', 'the check that ended by itself');
  expect([stays, left, closed, kept].map(({ task }) => task.state())).toEqual(Array(4).fill('waiting'));

  await stage.stopWorker();
  await handBack(kept);
  await until(() => kept.task.state() === 'open', 'the check that the human passed');
  await until(async () => (await noted()).join() === String(stays.tabId), 'the others to be forgotten');
});
