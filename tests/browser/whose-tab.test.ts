import { beforeAll, describe, expect, test } from 'vitest';
import { sendPage } from '../practice/archive.ts';
import { foreignFrame } from '../practice/foreign-frame.ts';
import { GROUP_TITLES } from '../practice/stand-in-agent.ts';
import { guardStage } from '../rig/guard-stage.ts';
import { sleep, until } from '../rig/until.ts';

const TASK = 'Hledání křtu Jana Nováka';
const LINK = '<a href=/secret/next>next</a>';

/** A tab of the human's on a forbidden archive. Nothing is attached to it, as nothing is to a real one. */
async function humansTab(stage, html = LINK) {
  const site = await stage.site({ tier: 'forbidden' });
  site.page('/secret/home', html);
  const url = site.url('/secret/home');
  await stage.browser.send('Target.createTarget', { url });
  const { id } = await until(async () => (await stage.agent.tabs()).find((tab) => tab.url === url));
  await stage.agent.settled(id);
  // Nobody reaches for the side panel in a tab's first second.
  await sleep(900);
  return { site, id };
}

async function clickGoesWhere({ agent }, tab, site) {
  await agent.click(tab, 'a');
  await until(async () => (await agent.settled(tab)).url === site.url('/secret/next'));
  return site.requests(/next/).length > 0 ? 'to the archive' : /Code: (.*)/.exec(await agent.text(tab))[1];
}

/** Chrome reports a title after each key. */
async function typeGroupTitle({ agent }, tabId, title) {
  await agent.run(
    async (tabIds, text) => {
      const group = await chrome.tabs.group({ tabIds });
      for (let keys = 1; keys <= text.length; keys++)
        await chrome.tabGroups.update(group, { title: text.slice(0, keys) });
    },
    tabId,
    title,
  );
}

describe('control: without the guard', () => {
  const stage = guardStage({ guarded: false });

  test("the agent's click in the human's tab reaches a forbidden archive", async () => {
    const { site, id } = await humansTab(stage);
    await stage.agent.openSidePanel(id, [TASK]);
    expect(await clickGoesWhere(stage, id, site)).toBe('to the archive');
  });
});

describe('groups', () => {
  const stage = guardStage();

  test.for([...GROUP_TITLES, [TASK]].map((titles) => ({ titles })))(
    'a session titled $titles is guarded from an unlisted page on',
    async ({ titles }) => {
      const site = await stage.site();
      const page = `<a href="${site.url('/secret/next')}">next</a>`;
      stage.archive.route('links.example', /^/, (_, response) =>
        response.setHeader('content-type', 'text/html').end(page),
      );
      const tab = await stage.agent.open(
        'https://links.example/',
        await stage.agent.newTab(undefined, { titles }),
      );
      expect(await clickGoesWhere(stage, tab, site)).toBe('forbidden-path');
    },
  );

  test('so is one whose tab is on its way before the guard hears of the title', async () => {
    const site = await stage.site();
    stage.archive.route('links.example', /^/, (_, response) =>
      sendPage(response, `<a href="${site.url('/secret/next')}">next</a>`),
    );
    const tab = await stage.agent.run(async (title) => {
      const { id } = await chrome.tabs.create({ url: 'about:blank', active: false });
      const group = await chrome.tabs.group({ tabIds: id });
      await chrome.tabs.update(id, { url: 'https://links.example/' });
      await chrome.tabGroups.update(group, { title });
      return id;
    }, TASK);
    await stage.agent.settled(tab);
    await sleep(900);
    expect(await clickGoesWhere(stage, tab, site)).toBe('forbidden-path');
  });

  test("the human's tab keeps its page beside the side panel, and what the agent does there is judged", async () => {
    const { site, id } = await humansTab(stage, `${LINK}<script>note = "half written"</script>`);
    await stage.agent.openSidePanel(id, ['Claude', TASK]);
    await stage.call('refresh');
    await sleep(700);
    expect(await stage.agent.evaluate(id, 'note')).toBe('half written');
    expect(await stage.agent.evaluate(id, 'fetch("/secret/data").then(() => "sent", () => "stopped")')).toBe(
      'stopped',
    );
    expect(await clickGoesWhere(stage, id, site)).toBe('forbidden');
    expect(site.requests().map(({ path }) => path)).toEqual(['/secret/home']);
  });

  test("so it is in a group that never bore anything but a task's name", async () => {
    const { site, id } = await humansTab(stage);
    await stage.agent.openSidePanel(id, [TASK]);
    await sleep(300);
    expect(await clickGoesWhere(stage, id, site)).toBe('forbidden');
  });

  test("a tab that another program has grouped stays the human's", async () => {
    const hops = '<script>setTimeout(() => (location = "/secret/next"), 3000)</script>';
    const { site, id } = await humansTab(stage, hops);
    await stage.agent.group(id, 'Archives');
    await until(() => site.requests(/next/).length > 0, "the human's next page");
    expect([...site.ledger(), ...site.refusals()]).toEqual([]);
  });

  test.for(['Claude Dubois', 'Claude'])(
    "a group that the human named %s is not the agent's",
    async (title) => {
      await stage.agent.newTab();
      const { site, id } = await humansTab(stage);
      await typeGroupTitle(stage, id, title);
      await stage.stopWorker();
      await stage.agent.open('https://www.archion.de/');
      await stage.connected();
      const page = await stage.page(({ url }) => url === site.url('/secret/home'));
      await page.click('a');
      await until(() => site.requests(/next/).length > 0, "the human's next page");
    },
  );

  test("a tab stays the agent's when its group dissolves, and when the worker has been stopped", async () => {
    const site = await stage.site();
    site.page('/book', LINK);
    const main = await stage.agent.newTab(undefined, { titles: ['Claude', TASK] });
    const tab = await stage.agent.open(site.url('/book'));
    await stage.agent.close(main);
    await until(async () => (await stage.agent.tab(tab)).groupId === -1);
    await stage.stopWorker();
    expect(await clickGoesWhere(stage, tab, site)).toBe('forbidden-path');
    await stage.connected();
  });
});

describe("another extension's frame", () => {
  const stage = guardStage({ settings: { 'archive.pace': 0.1 } });
  let frameUrl;
  beforeAll(async () => void (frameUrl = await foreignFrame(stage)));

  /** Runs in the page, which goes on asking for things while the frame is there and afterwards. */
  function showFrame(src, inShadow, forMs) {
    const holder = document.body.appendChild(document.createElement('div'));
    const frame = Object.assign(document.createElement('iframe'), { src });
    (inShadow ? holder.attachShadow({ mode: 'closed' }) : holder).append(frame);
    if (forMs) setTimeout(() => frame.remove(), forMs);
    const ask = (when) => Promise.allSettled([fetch(`/secret/${when}`), fetch(`/data/${when}`)]);
    setTimeout(() => ask('during').then(() => setTimeout(ask, 1000, 'after')), 700);
  }

  test.for([
    ['there for a second', false, 1000],
    ['that would stay, in a closed shadow root', true, 0],
  ])('%s leaves the page working and guarded', async ([, ...how]) => {
    const { agent } = stage;
    const site = await stage.site();
    site.page(
      '/book',
      '<form method=post action=/search><input name=name value=Novak><button>Go</button></form>',
    );
    const tab = await agent.open(site.url('/book'));
    await agent.evaluate(tab, showFrame, frameUrl, ...how).catch(() => {});
    await until(() => site.requests(/data\/after/).length > 0, "the page's fetch");
    await agent.click(tab, 'button');
    expect(await until(() => site.requests(/search/)[0]?.body)).toBe('name=Novak');
    expect(site.requests().map(({ path }) => path)).toEqual([
      '/book',
      '/data/during',
      '/data/after',
      '/search',
    ]);
  });
});
