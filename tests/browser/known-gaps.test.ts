import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { sendPage } from '../practice/archive.ts';
import { hostOf, mountRoutes } from '../practice/routes.ts';
import { humansTab, leaksByTools, mountToolRoutes, TOOL_ROUTES } from '../practice/tool-routes.ts';
import { tabIdIn, toolsOf } from '../rig/agent-tools.ts';
import { guardStage } from '../rig/guard-stage.ts';
import { before, CHROME, runHook } from '../rig/hook-events.ts';
import { openPopup } from '../rig/pages.ts';
import { startStage } from '../rig/stage.ts';
import { sleep, until } from '../rig/until.ts';

/** Some are races, which not every try wins. */
const MOST_TRIES = 15;
const settings = { 'archive.pace': 0.1 };

describe("the agent's tools, with the guard and the hook", () => {
  let bare, guarded;
  beforeAll(async () => {
    bare = await startStage({ guarded: false });
    guarded = await startStage({ settings });
    for (const stage of [bare, guarded]) await mountRoutes(stage).then(() => mountToolRoutes(stage));
  });
  afterAll(() => Promise.all([bare?.close(), guarded?.close()]));

  test.each(Object.keys(TOOL_ROUTES).filter((name) => !TOOL_ROUTES[name].stays))(
    'get no forbidden request through by %s, in as many tries as the control needs',
    async (name) => {
      const control = TOOL_ROUTES[name].needsHook ? guarded : bare;
      let leaked = false;
      for (let tries = 0; tries < MOST_TRIES && !leaked; tries++) {
        leaked = await leaksByTools(control, name, { hook: false });
        expect(await leaksByTools(guarded, name)).toBe(false);
      }
      expect(leaked, 'the control').toBe(true);
    },
  );

  test("cannot fetch from the agent's extension, nor give a new tab an address, should they learn to", async () => {
    const url = `https://${hostOf('fetch')}/secret/by-extension`;
    for (const tool of ['fetch_url', 'tabs_create_mcp'])
      expect((await runHook(guarded.computer, before(CHROME + tool, { url }))).code).toBe('forbidden-path');
    expect(guarded.archive.requests(hostOf('fetch'), /by-extension/)).toEqual([]);
    await guarded.agent.run((address) => void fetch(address), url);
    await until(() => guarded.archive.requests(hostOf('fetch'), /by-extension/)[0], 'the control');
  });
});

describe('a link to a new tab', () => {
  const stage = guardStage({ settings });

  test('opens an archive in the present tab, with its referrer, and any other site in a new one', async () => {
    const site = await stage.site();
    const links = `<a id=other target=_blank href="https://elsewhere.example/">a</a> <a id=archive target=_blank href="${site.url('/book')}">b</a>`;
    stage.archive.route('forum.example', /^\/$/, (_, response) => sendPage(response, links));
    const tabId = await stage.agent.open('https://forum.example/');
    const tabAt = (url) => until(async () => (await stage.agent.tabs()).find((tab) => tab.url === url), url);
    await stage.agent.click(tabId, '#other');
    expect((await tabAt('https://elsewhere.example/')).id).not.toBe(tabId);
    await stage.agent.click(tabId, '#archive');
    expect((await tabAt(site.url('/book'))).id).toBe(tabId);
    expect(site.requests().map(({ headers }) => headers.referer)).toEqual(['https://forum.example/']);
    expect(site.ledger()).toHaveLength(1);
  });
});

describe('what only the hook refuses', () => {
  const stage = guardStage({ settings });
  const pathsOf = (site) => site.requests().map(({ path }) => path);

  test("reading the human's page of a closed archive, and a script in it", async () => {
    const site = await stage.site({ tier: 'forbidden' });
    site.page('/home', 'Baptisms 1784');
    const tabId = await humansTab(stage, site.url('/home'));
    await stage.agent.openSidePanel(tabId);
    for (const [name, text] of [['get_page_text'], ['javascript_tool', 'document.body.innerText']]) {
      expect(await toolsOf(stage)(name, { tabId, text })).toMatch(/^strom \(forbidden\)/);
      expect(await stage.agent.tool(name, { tabId, text }), 'the control').toContain('Baptisms 1784');
    }
  });

  test('any tool in a tab that was taken over, named or not', async () => {
    const [site, tool] = [await stage.site(), toolsOf(stage)];
    site.page('/book', '<a href=/secret/clicked style="position: fixed; inset: 0">link</a>');
    const tabId = await stage.agent.open(site.url('/book'));
    await (await openPopup(stage, tabId)).push('Take over');
    await (await openPopup(stage, tabId)).shows('You have taken over');
    const click = { tabId, action: 'left_click', coordinate: [20, 20] };
    for (const [name, input] of [
      ['computer', click],
      ['javascript_tool', { tabId, text: 'fetch("/secret/fetched")' }],
      ['navigate', { tabId, url: 'https://other.example/' }],
      ['navigate', { url: 'https://other.example/' }],
      ['tabs_close_mcp', { tabId }],
    ])
      expect(await tool(name, input)).toMatch(/^strom \(taken-over\)/);
    expect(pathsOf(site)).toEqual(['/book']);
    await stage.agent.tool('computer', click);
    await until(() => site.requests(/clicked/)[0], 'the control');
  });

  test("in a research, what an unlisted site's robots.txt closes", async () => {
    const host = 'unlisted.example';
    stage.archive.route(host, /^\/robots\.txt/, (_, response) =>
      response.setHeader('content-type', 'text/plain').end('User-agent: *\nDisallow: /secret/'),
    );
    stage.archive.route(host, /^\/onward/, (_, response) =>
      response.writeHead(302, { location: '/secret/' }).end(),
    );
    const url = `https://${host}/onward`;
    await stage.agent.tool('navigate', { url });
    expect(stage.archive.requests(host, /secret/), 'the control').toHaveLength(1);

    await stage.computer.ok('init', 'Rodina');
    const tool = toolsOf(stage, { cwd: `${stage.computer.cwd}/Rodina` });
    const tabId = tabIdIn(await tool('navigate', { url }));
    expect(await stage.agent.text(tabId)).toContain('robots');
    expect(stage.archive.requests(host, /secret/)).toHaveLength(1);
  });
});

describe('a page that is not closed after all', () => {
  const stage = guardStage({ settings });
  const asks = (tabId, path) =>
    stage.agent.evaluate(
      tabId,
      (url) =>
        fetch(url).then(
          ({ ok }) => ok,
          () => false,
        ),
      path,
    );

  test("asks again from the agent's next call on, where the human has declined the closing", async () => {
    const site = await stage.site();
    const tabId = await stage.agent.open(site.url('/book'));
    await runHook(stage.computer, before(`${CHROME}tabs_close_mcp`, { tabId }));
    expect(await asks(tabId, '/data/early')).toBe(false);
    await toolsOf(stage)('get_page_text', { tabId });
    expect(await asks(tabId, '/data/late')).toBe(true);
  });

  test.for(['an archive', 'another site'])(
    'keeps its requests, still judged, where a javascript: address writes it anew on %s',
    async (where) => {
      const site = await stage.site();
      const written = `<script src=${site.url('/first.js')}></script><img src=${site.url('/secret/a.png')}><p>New`;
      const tabId = await stage.agent.open(
        where === 'an archive' ? site.url('/book') : 'https://other.example/',
      );
      await stage.agent.evaluate(
        tabId,
        (html) => void (location.href = `javascript:${JSON.stringify(html)}`),
        written,
      );
      await until(async () => (await stage.agent.text(tabId)) === 'New', 'the new document');
      await stage.agent.evaluate(
        tabId,
        (url) => fetch(url, { mode: 'no-cors' }).then(() => 0),
        site.url('/later'),
      );
      await sleep(200);
      expect(site.requests(/first|later|secret/).map(({ path }) => path)).toEqual(['/first.js', '/later']);
    },
  );
});
