import { describe, expect, test } from 'vitest';
import { gapsOf, guardStage } from '../rig/guard-stage.ts';
import { sleep, until } from '../rig/until.ts';

const PACED = { pace: { seconds: 1 } };

const VIEWER = `<img id=scan src="/scan-1.jpg"><button id=next>Next</button><script>
  let shown = 1;
  const turn = () => (scan.src = '/scan-' + ++shown + '.jpg');
  next.onclick = onkeydown = turn;
</script>`;

/** The site's robots.txt is answered only when the function that this returns is called. */
function holdRobots(site) {
  let answer;
  const due = new Promise((resolve) => (answer = resolve));
  site.route(/^\/robots/, (_, response) => due.then(() => response.writeHead(404).end()));
  return answer;
}

async function openFiveAtOnce({ agent }, site) {
  const tabs = [];
  while (tabs.length < 5) tabs.push(await agent.newTab());
  await Promise.all(tabs.map((tab, index) => agent.open(site.url(`/page-${index}`), tab)));
  return gapsOf(site.requests());
}

describe('control: without the guard', () => {
  const stage = guardStage({ guarded: false });

  test('five tabs come closer than the pace', async () => {
    expect(Math.min(...(await openFiveAtOnce(stage, await stage.site(PACED))))).toBeLessThan(1000);
  });

  test('so do clicks on links, and clicks and keys on a viewer', async () => {
    const site = await stage.site({ pace: { seconds: 5 } });
    site.page('/first', '<a href=/viewer>on</a>');
    site.page('/viewer', VIEWER);
    const tab = await stage.agent.open(site.url('/first'));
    await stage.agent.click(tab, 'a');
    await until(() => site.requests(/scan-1/).length > 0);
    await stage.agent.settled(tab);
    await stage.agent.click(tab, '#next');
    await until(() => site.requests(/scan-2/).length > 0);
    await stage.agent.press(tab, 'n');
    await until(() => site.requests(/scan-3/).length > 0);
    expect(Math.max(...gapsOf(site.requests(/first|viewer|scan-[23]/)))).toBeLessThan(5000);
  });

  test('robots.txt is neither read nor heeded', async () => {
    const site = await stage.site();
    site.route(/^\/robots/, (_, response) => response.end('User-agent: *\nDisallow: /'));
    await stage.agent.open(site.url('/page'));
    expect(site.requests(/page|robots/).map(({ path }) => path)).toEqual(['/page']);
  });
});

describe('with the guard', () => {
  const stage = guardStage();

  test('five tabs at once open one after another, and each counts once', async () => {
    const site = await stage.site(PACED);
    const gaps = await openFiveAtOnce(stage, site);
    expect(gaps).toHaveLength(4);
    expect(Math.min(...gaps)).toBeGreaterThanOrEqual(1000);
    expect(site.ledger()).toHaveLength(5);
  });

  test('a click waits on a holding page that the agent can read, and then arrives as it was made', async () => {
    const { agent } = stage;
    const site = await stage.site({ pace: { seconds: 8 } });
    site.page('/first', '<a href="/second#place">on</a>', {
      headers: { 'set-cookie': 'login=1; SameSite=Strict' },
    });
    const tab = await agent.open(site.url('/first'));
    await agent.click(tab, 'a');
    await until(async () => (await agent.text(tab)).includes('the page opens by itself'));
    expect((await stage.call('agent.acts', { tabId: tab })).refusal.code).toBe('pace');

    expect((await agent.settled(tab)).url).toBe(site.url('/second#place'));
    const [, second] = site.requests();
    expect(gapsOf(site.requests())[0]).toBeGreaterThanOrEqual(8000);
    expect(second.headers).toMatchObject({ referer: site.url('/first'), cookie: 'login=1' });
    expect(site.ledger()).toHaveLength(2);
  });

  test('a holding page that is slow to load goes on to its own page, not to the one before', async () => {
    const { agent } = stage;
    const [before, site] = [await stage.site(), await stage.site()];
    site.route(/^\/robots/, (_, response) => setTimeout(() => response.writeHead(404).end(), 2000));
    const tab = await agent.open(before.url('/first'));
    await agent.command(tab, 'Page.enable');
    // The message sends word of the new page to the debuggers, and the loop keeps it from Chrome's history.
    await agent.command(tab, 'Page.addScriptToEvaluateOnNewDocument', {
      source: 'console.log("new"); for (const began = Date.now(); Date.now() - began < 500; );',
    });
    await agent.open(site.url('/second'), tab);
    expect([...before.requests(), ...site.requests()].map(({ path }) => path)).toEqual(['/first', '/second']);
  });

  test('a tab that leaves its holding page gives its slot back', async () => {
    const site = await stage.site({ pace: { seconds: 25 } });
    const tab = await stage.agent.open(site.url('/first'));
    await stage.agent.navigate(tab, site.url('/second'));
    await until(async () => (await stage.agent.tab(tab)).title.includes('Waiting'));
    await stage.agent.close(tab);
    await until(() => site.ledger().length === 1);
    expect(site.requests()).toHaveLength(1);
  });

  test('a page that is opened right after refusals is not taken away for one of them', async () => {
    const site = await stage.site();
    const tab = await stage.agent.open(site.url('/first'));
    const urls = [
      ...Array.from({ length: 30 }, (_, index) => site.url(`/secret/${index}`)),
      site.url('/last'),
    ];
    await stage.agent.run(
      async (id, all) => {
        for (const url of all) await globalThis.command(id, 'Page.navigate', { url });
      },
      tab,
      urls,
    );
    expect((await stage.agent.settled(tab)).url).toBe(site.url('/last'));
    expect(site.refusals()).toHaveLength(30);
  });

  test('a new tab whose address gives no page asks for it once', async () => {
    const site = await stage.site();
    site.route(/^\/nothing/, (_, response) => response.writeHead(204).end());
    await stage.call('agent.acts');
    await stage.agent.newTab(site.url('/nothing'));
    await until(() => site.requests().length > 0);
    await sleep(700);
    expect(site.requests()).toHaveLength(1);
  });

  test.each([200, 403, 520])(
    'an answer of %i that orders pages ahead arrives whole, without the order',
    async (status) => {
      const site = await stage.site({ pace: { seconds: 25 } });
      const ahead = { 'speculation-rules': '"/rules"' };
      site.route(/^\/permalink/, (_, response) =>
        response.writeHead(302, { ...ahead, location: '/book' }).end(),
      );
      site.page('/book', '<p>Baptisms 1784</p>', { status, headers: { ...ahead, 'set-cookie': 'login=1' } });
      const tab = await stage.agent.open(site.url('/permalink'));
      expect(await stage.agent.evaluate(tab, () => [document.body.innerText, document.cookie])).toEqual([
        'Baptisms 1784',
        'login=1',
      ]);
      expect([site.ledger().length, site.requests(/rules/)]).toEqual([1, []]);
    },
  );

  test('a redirect within the site is one open', async () => {
    const site = await stage.site({ pace: { seconds: 25 } });
    site.route(/^\/permalink/, (_, response) => response.writeHead(302, { location: '/book' }).end());
    const tab = await stage.agent.open(site.url('/permalink'));
    expect((await stage.agent.tab(tab)).url).toBe(site.url('/book'));
    expect(site.ledger()).toHaveLength(1);
  });

  test('a form posted too early is blocked, never held; in its time it is sent and counted', async () => {
    const { agent } = stage;
    const form =
      '<form method=post action=/search><input name=name value=Novak><button>Search</button></form>';
    const slow = await stage.site({ pace: { seconds: 25 } });
    slow.page('/form', form);
    const tab = await agent.open(slow.url('/form'));
    await agent.click(tab, 'button');
    await until(async () => (await agent.text(tab)).includes('too early'));
    expect(slow.requests(/search/)).toEqual([]);

    const quick = await stage.site(PACED);
    quick.page('/form', form);
    await agent.open(quick.url('/form'), tab);
    await until(() =>
      stage.machine.db.get("SELECT 1 FROM ledger WHERE site = ? AND state = 'sent'", quick.host),
    );
    await sleep(1100);
    await agent.click(tab, 'button');
    expect(await until(() => quick.requests(/search/)[0]?.body)).toBe('name=Novak');
    expect(quick.ledger().map((row) => row.kind)).toEqual(['page', 'post']);
  });

  test("turning a viewer's pages by click or key is paced and counted", async () => {
    const site = await stage.site(PACED);
    site.page('/viewer', VIEWER);
    const tab = await stage.agent.open(site.url('/viewer'));
    await stage.agent.click(tab, '#next');
    await until(() => site.requests(/scan-2/).length > 0);
    await stage.agent.press(tab, 'n');
    await until(() => site.requests(/scan-3/).length > 0);
    expect(Math.min(...gapsOf(site.requests(/viewer|scan-[23]/)))).toBeGreaterThanOrEqual(1000);
    expect(site.ledger().map((row) => row.kind)).toEqual(['page', 'turn', 'turn']);
  });

  test('a script that turns a tiled viewer is paced, but more tiles of the same scan are not', async () => {
    const site = await stage.site(PACED);
    site.page('/viewer', '<img src="/1_files/9/0_0.jpg"><script>const show = (tile) => fetch(tile)</script>');
    const tab = await stage.agent.open(site.url('/viewer'));
    await sleep(2100);
    const load = (path) => stage.agent.evaluate(tab, `show('${path}').then(() => true)`);
    for (const path of ['/1_files/10/1_1.jpg', '/2.dzi', '/2_files/9/0_0.jpg']) await load(path);
    expect(site.ledger().map((row) => row.kind)).toEqual(['page', 'turn']);
  });

  test('a click that loads another page into a frame is paced, counted and bound by robots.txt', async () => {
    const site = await stage.site(PACED);
    site.route(/^\/robots\.txt/, (_, response) => response.end('User-agent: *\nDisallow: /search'));
    site.page(
      '/frames',
      '<a id=search href=/search target=f>a</a> <a id=book href=/book target=f>b</a><iframe name=f></iframe>',
    );
    const tab = await stage.agent.open(site.url('/frames'));
    await stage.agent.click(tab, '#search');
    await until(() => site.refusals().includes('robots-path'));
    await stage.agent.click(tab, '#book');
    await until(() => site.requests(/book/).length > 0);
    expect(site.requests().map((each) => each.path)).toEqual(['/frames', '/book']);
    expect(gapsOf(site.requests())[0]).toBeGreaterThanOrEqual(1000);
  });

  test.each([
    ['an empty answer', '<a href=/nothing>link</a>', 204],
    ['a download link', '<a download href=/nothing>link</a>', 200],
  ])('turns are still paced after %s has left the page as it was', async (_, link, status) => {
    const site = await stage.site({ ...PACED, forbiddenPaths: [] });
    site.page('/viewer', VIEWER + link);
    site.route(/^\/nothing/, (_, response) => response.writeHead(status).end());
    const tab = await stage.agent.open(site.url('/viewer'));
    await stage.agent.click(tab, 'a');
    await until(() => site.requests(/nothing/)[0]?.status);
    await sleep(200);
    await stage.agent.click(tab, '#next');
    await until(() => site.requests(/scan-2/).length > 0);
    expect(site.ledger().map((row) => row.kind)).toEqual(['page', 'page', 'turn']);
  });

  test('a download link that comes too early is refused, and gives its slot back', async () => {
    const site = await stage.site({ pace: { seconds: 25 }, forbiddenPaths: [] });
    site.page('/book', '<a download href=/file>link</a>');
    await stage.agent.click(await stage.agent.open(site.url('/book')), 'a');
    await until(() => site.refusals().includes('pace') && site.ledger().length === 1);
    expect(site.requests(/file/)).toEqual([]);
  });

  test('turns are still paced after a page was given up while it waited', async () => {
    const [slow, site] = [await stage.site(), await stage.site(PACED)];
    const answerRobots = holdRobots(slow);
    site.page('/viewer', VIEWER);
    const tab = await stage.agent.newTab();
    await stage.agent.open(site.url('/first'), tab);
    await stage.agent.navigate(tab, slow.url('/given-up'));
    await until(() => slow.requests(/robots/).length > 0);
    await stage.agent.open(site.url('/viewer'), tab);
    answerRobots();
    await sleep(300);
    await stage.agent.click(tab, '#next');
    await until(() => site.requests(/scan-2/).length > 0);
    expect(site.ledger().map((row) => row.kind)).toEqual(['page', 'page', 'turn']);
    expect(slow.requests()).toEqual([]);
  });

  test('a page that is asked for again while it waits opens all the same', async () => {
    const site = await stage.site(PACED);
    const tab = await stage.agent.open(site.url('/first'));
    await stage.agent.navigate(tab, site.url('/second'));
    await until(() => site.ledger().length === 2);
    await stage.agent.open(site.url('/second#again'), tab);
    expect(await stage.agent.text(tab)).not.toContain('strom-guard');
  });

  /** A tab whose holding page has given way to a request for `/link`, and what the hook is told of that tab. */
  async function pastHolding(site) {
    const answerRobots = holdRobots(site);
    const tab = await stage.agent.newTab();
    await stage.agent.navigate(tab, site.url('/link'));
    await until(async () => (await stage.agent.tab(tab)).title.includes('Waiting'));
    answerRobots();
    await until(() => site.requests(/link/).length > 0);
    return { tab, refusal: async () => (await stage.call('agent.acts', { tabId: tab })).refusal?.code };
  }

  test('a holding page says so when its address gives no page', async () => {
    const site = await stage.site();
    site.route(/^\/link/, (_, response) => response.writeHead(302, { location: '/nothing' }).end());
    site.route(/^\/nothing/, (_, response) => response.writeHead(204).end());
    const { tab, refusal } = await pastHolding(site);
    await until(async () => (await refusal()) === 'no-page');
    await until(async () => (await stage.agent.text(tab)).includes('no-page'));
    expect(site.requests().map(({ path }) => path)).toEqual(['/link', '/nothing']);
  });

  test('it does not say so of a slow page that was given up', async () => {
    const site = await stage.site();
    site.route(/^\/link/, () => {});
    const { tab, refusal } = await pastHolding(site);
    await stage.agent.command(tab, 'Page.stopLoading');
    await sleep(300);
    expect(await refusal()).toBe('pace');
  });

  test('with the hook too, an open counts once and waits once', async () => {
    const site = await stage.site({ pace: { seconds: 4 } });
    const tab = await stage.agent.newTab();
    const titles = [];
    for (const path of ['/first', '/second']) {
      const event = {
        hook_event_name: 'PreToolUse',
        session_id: 'with-hook',
        cwd: stage.computer.cwd,
        tool_use_id: path,
        tool_name: 'mcp__claude-in-chrome__navigate',
        tool_input: { url: site.url(path), tabId: tab },
      };
      const hook = await stage.computer.run(['hook'], { input: JSON.stringify(event) });
      expect(hook.stdout).not.toContain('deny');
      await stage.agent.navigate(tab, site.url(path));
      await until(
        async () =>
          titles.push((await stage.agent.tab(tab)).title) &&
          site.requests().some((each) => each.path === path),
      );
      await stage.agent.settled(tab);
    }
    expect(gapsOf(site.requests())[0]).toBeGreaterThanOrEqual(4000);
    expect(site.ledger()).toHaveLength(2);
    expect(titles.filter((title) => title.includes('Waiting'))).toEqual([]);
  });

  test("a site's robots.txt is read before its first page, and binds what the agent opens", async () => {
    const site = await stage.site();
    site.route(/^\/robots\.txt/, (_, response) =>
      response.end('User-agent: *\nDisallow: /search\nDisallow: /style'),
    );
    site.page('/book', '<link rel=stylesheet href=/style.css>');
    const tab = await stage.agent.open(site.url('/search'));
    expect(await stage.agent.text(tab)).toContain('robots-path');
    await stage.agent.open(site.url('/book'), tab);
    expect(site.requests(/^/).map((each) => each.path)).toEqual(['/robots.txt', '/book', '/style.css']);
  });

  test("outside a research, the agent's other work is neither judged nor counted", async () => {
    await stage.agent.open('https://elsewhere.example/secret/');
    expect(stage.archive.requests('elsewhere.example').map((each) => each.path)).toEqual(['/secret/']);
    expect(stage.machine.db.all("SELECT * FROM ledger WHERE url LIKE '%elsewhere%'")).toEqual([]);
  });

  test('in a research, a popup to a site that nobody has listed is judged too', async () => {
    const site = await stage.site();
    site.page('/links', '<a target=_blank href="https://unlisted.example/search">link</a>');
    stage.archive.route('unlisted.example', /^\/robots\.txt/, (_, response) =>
      response.end('User-agent: *\nDisallow: /search'),
    );
    const cwd = await stage.computer.startResearch();
    const event = {
      hook_event_name: 'PreToolUse',
      session_id: 'in-research',
      cwd,
      tool_name: 'mcp__claude-in-chrome__tabs_context_mcp',
      tool_input: {},
    };
    await stage.computer.run(['hook'], { input: JSON.stringify(event) });
    await stage.agent.click(await stage.agent.open(site.url('/links')), 'a');
    await until(async () => (await stage.agent.tabs()).some((tab) => tab.title.includes('Not opened')));
    expect(stage.archive.requests('unlisted.example').map((each) => each.path)).toEqual(['/robots.txt']);
  });
});
