import { expect, test } from 'vitest';
import { storeOwnArchive } from '../../native-host/store/archive-list.ts';
import { startStage } from '../rig/stage.ts';
import { sleep, until } from '../rig/until.ts';
import { median, report } from './figures.ts';

const ROUNDS = 60;
const HOST = 'allowed.test';

/** From the agent's order to the page's load, timed inside the browser. */
const timeOpen = (tabId, url) =>
  new Promise((resolve) => {
    const began = performance.now();
    chrome.tabs.onUpdated.addListener(function loaded(id, _, tab) {
      if (id !== tabId || tab.status !== 'complete' || tab.url !== url) return;
      chrome.tabs.onUpdated.removeListener(loaded);
      resolve(performance.now() - began);
    });
    chrome.tabs.update(tabId, { url });
  });

async function prepared(guarded) {
  const stage = await startStage({ guarded });
  storeOwnArchive(stage.machine, {
    host: HOST,
    name: HOST,
    archive: 'bench',
    tier: 'allowed',
    forbiddenPaths: ['/secret/'],
  });
  if (guarded) await stage.call('refresh');
  const tab = await stage.agent.open(`https://${HOST}/first`);
  await stage.agent.text(tab);
  return { stage, tab, human: await stage.humanTab('https://news.example/'), agent: [], humans: [] };
}

test('what the guard costs', async () => {
  const sides = [await prepared(false), await prepared(true), await prepared(false)];
  try {
    for (let round = 0; round < ROUNDS; round++) {
      for (const { stage, tab, human, agent, humans } of sides) {
        stage.machine.db.run('DELETE FROM session_sites');
        agent.push(await stage.agent.run(timeOpen, tab, `https://${HOST}/page-${round}`));
        await sleep(200);
        await human.send('Page.navigate', { url: `https://news.example/${round}` });
        humans.push(
          await until(() => human.evaluate('performance.getEntriesByType("navigation")[0].loadEventEnd')),
        );
        await sleep(100);
      }
    }
    const [bare, guarded, bareAgain] = sides.map((side) => ({
      agent: median(side.agent),
      human: median(side.humans),
    }));
    const ms = (value) => `${value.toFixed(1)} ms`;
    expect(sides[1].stage.archive.requests(HOST, /page/)).toHaveLength(ROUNDS);
    report({
      what: "an allowed page open of the agent's, added",
      value: guarded.agent - bare.agent,
      unit: 'ms',
      atMost: 60,
      basis: `${ms(guarded.agent)} against ${ms(bare.agent)}`,
    });
    report({
      what: "a human's page on another site",
      value: guarded.human / bare.human,
      atMost: 1.1,
      basis: `${ms(guarded.human)} against ${ms(bare.human)}; a second unguarded browser took ${ms(bareAgain.human)}`,
    });

    const delays = [[], []];
    for (let round = 0; round < 10; round++) {
      for (const [index, { stage }] of sides.slice(0, 2).entries()) {
        const began = performance.now();
        const { targetId } = await stage.browser.send('Target.createTarget', {
          url: `https://${HOST}/human-${round}`,
        });
        delays[index].push(
          (await until(() => stage.archive.requests(HOST, new RegExp(`human-${round}`))[0])).time - began,
        );
        await stage.browser.send('Target.closeTarget', { targetId });
        await sleep(300);
      }
    }
    report({
      what: "longest delay of a human's new tab on a listed archive",
      value: Math.max(...delays[1]) - median(delays[0]),
      unit: 'ms',
      atMost: 1000,
    });
  } finally {
    for (const { stage } of sides) await stage.close();
  }
});
