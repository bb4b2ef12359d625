import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { storeOwnArchive } from '../../native-host/store/archive-list.ts';
import { startStage } from '../rig/stage.ts';
import { sleep, until } from '../rig/until.ts';
import { differenceOf, median, report } from './figures.ts';

const HOST = 'allowed.test';
const ms = (value) => `${value.toFixed(1)} ms`;

/** A browser in which an agent has an archive's page open. */
async function atWork(options) {
  const stage = await startStage(options);
  onTestFinished(stage.close);
  const entry = { host: HOST, name: HOST, archive: 'bench', tier: 'allowed', forbiddenPaths: ['/secret/'] };
  storeOwnArchive(stage.machine, entry);
  if (stage.hostPid()) await stage.call('refresh');
  const tab = await stage.agent.open(`https://${HOST}/first`);
  await stage.agent.text(tab);
  return { stage, tab };
}

/** The times of each side. They take turns in a changing order, with a pause for each to come to rest. */
async function inTurns(sides, rounds, time) {
  const times = sides.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const place of sides.keys()) {
      const index = (round % 2 ? place + (round >> 1) : sides.length - place + (round >> 1)) % sides.length;
      times[index].push(await time(sides[index], round));
      await sleep(200);
    }
  }
  return times;
}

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

test("an allowed page of the agent's", async () => {
  const sides = [await atWork({ guarded: false }), await atWork()];
  const [bare, guarded] = await inTurns(sides, 60, ({ stage, tab }, round) => {
    stage.forgetSessionCounts();
    return stage.agent.run(timeOpen, tab, `https://${HOST}/page-${round}`);
  });
  expect(sides[1].stage.archive.requests(HOST, /page/)).toHaveLength(60);
  report({
    what: "an allowed page open of the agent's, added",
    value: differenceOf(guarded, bare).value,
    unit: 'ms',
    atMost: 60,
    basis: `${ms(median(guarded))} against ${ms(median(bare))}`,
  });
});

/**
 * The load times of a human's pages in four fresh browsers: two unguarded, the guarded one, and one in
 * which not even the agent may change requests.
 */
async function timeHumanPages(rounds) {
  const sides = [];
  for (const options of [
    { guarded: false },
    { guarded: false },
    {},
    { guarded: false, standIn: { mayChangeRequests: false } },
  ]) {
    const { stage } = await atWork(options);
    const page = await stage.humanTab('https://news.example/');
    await page.send('Page.enable');
    sides.push({ stage, page });
  }
  await sleep(5000);
  const times = await inTurns(sides, rounds, async ({ stage, page }, round) => {
    const loaded = once(stage.browser.events, 'Page.loadEventFired');
    await page.send('Page.navigate', { url: `https://news.example/${round}` });
    await loaded;
    return until(() => page.evaluate('performance.getEntriesByType("navigation")[0].loadEventEnd'));
  });
  for (const { stage } of sides) await stage.browser.close();
  return times;
}

test("a human's page on another site", async () => {
  // One browser may be a little faster than its twin for as long as it runs.
  const sets = [];
  while (sets.length < 4) sets.push(await timeHumanPages(40));
  const [bare, twin, guarded, plain] = sets[0].map((_, side) => sets.flatMap((set) => set[side]));
  const [noise, guard] = [twin, guarded].map((times) => differenceOf(times, bare));
  const told = ({ low, value, high }) => `${ms(value)} (${low.toFixed(1)} to ${high.toFixed(1)})`;
  report({
    what: "a human's page on another site, added",
    value: guard.value,
    unit: 'ms',
    // What cannot be told from the difference between two unguarded browsers is not measurable.
    atMost: Number(Math.max(-noise.low, noise.high).toFixed(1)),
    basis: `${told(guard)} on ${ms(median(bare))}; a second unguarded browser ${told(noise)}; against a browser in which nothing may change requests ${told(differenceOf(guarded, plain))}`,
  });
});

test.for(['well', 'hung'])("a human's new tab on a listed archive, with the host %s", async (state) => {
  const sides = [await atWork({ guarded: false }), await atWork()];
  const [bare, guarded] = await inTurns(sides, 10, async ({ stage }, round) => {
    const hung = state === 'hung' ? stage.hostPid() : undefined;
    if (hung) process.kill(hung, 'SIGSTOP');
    const began = performance.now();
    const { targetId } = await stage.browser.send('Target.createTarget', {
      url: `https://${HOST}/human-${round}`,
    });
    const { time } = await until(() => stage.archive.requests(HOST, new RegExp(`human-${round}`))[0]);
    if (hung) process.kill(hung, 'SIGCONT');
    await stage.browser.send('Target.closeTarget', { targetId });
    return time - began;
  });
  report({
    what: `longest delay of a human's new tab on a listed archive, with the host ${state}`,
    value: Math.max(...guarded) - median(bare),
    unit: 'ms',
    atMost: state === 'hung' ? 1200 : 1000,
    basis: `in the median ${ms(median(guarded) - median(bare))}`,
  });
});
