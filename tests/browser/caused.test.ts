import { describe, expect, onTestFinished, test } from 'vitest';
import { liftStop } from '../../native-host/store/stop.ts';
import { mountOnePageArchive } from '../practice/one-page-archive.ts';
import { gapsOf, guardStage } from '../rig/guard-stage.ts';
import { sleep, until } from '../rig/until.ts';

const CONTENT = /^\/(?:app(?:\?|$)|api\/(?!start|detail|beside)|scans|frame)/;

async function openApp(stage, seconds, query = '') {
  const site = await stage.site({ pace: { seconds } });
  mountOnePageArchive(stage.archive, site.host);
  const tab = await stage.agent.open(site.url(`/app${query}`));
  const run = (code) => stage.agent.evaluate(tab, code);
  return { site, tab, run, click: (selector) => stage.agent.click(tab, selector), agent: stage.agent };
}

const thrice = (act) => async (app) => {
  for (const number of [1, 2, 3]) await act(app, number);
};
const inLoop = (code) => (app) => app.run(`for (const n of [1, 2, 3]) void (${code})`);

/** Each asks for new content three times, as fast as it can. */
const HABITS = {
  clicks: thrice(({ click }) => click('#next')),
  keys: thrice(({ agent, tab }) => agent.press(tab, 'ArrowRight', 39)),
  'texts that are typed whole': thrice(async ({ agent, tab, site, run }, number) => {
    await run('document.querySelector("#place").focus()');
    await agent.command(tab, 'Input.insertText', { text: 'ř' });
    await until(() => site.requests(/record/).length === number);
  }),
  'turns of the wheel': thrice(async ({ agent, tab, site }, number) => {
    await agent.command(tab, 'Emulation.setFocusEmulationEnabled', { enabled: true });
    await agent.command(tab, 'Input.dispatchMouseEvent', {
      type: 'mouseWheel',
      x: 5,
      y: 5,
      deltaX: 0,
      deltaY: 100,
    });
    await until(() => site.requests(/record/).length === number);
  }),
  'a form that a script sends': thrice(({ click }) => click('#search')),
  'links to javascript:': thrice(async ({ click, site }, number) => {
    await click('#old');
    await until(() => site.requests(/beside/).length === number);
  }),
  "the agent's own fetches": inLoop('fetch("/api/record/" + n)'),
  "fetches through the page's library": inLoop('get("/api/record/" + n)'),
  'clicks by script': inLoop('document.querySelector("#next").click()'),
  'clicks by script that a scheduler answers': async (app) => {
    await sleep(3200);
    await inLoop('document.querySelector("#later").click()')(app);
  },
  'frames by script': inLoop(
    'document.body.append(Object.assign(document.createElement("iframe"), { src: "/frame" + n }))',
  ),
  'pictures by script': inLoop('new Image().src = "/scans/" + n + ".jpg"'),
  "swaps of the picture by the viewer's function": thrice(async ({ run, site }, number) => {
    await run(`turnTo(${number})`);
    await until(() => site.requests(/scans/).length === number);
  }),
  ...Object.fromEntries(
    ['/scans/N.gif', '/scans/12/7/N.jpg'].map((form) => [
      `clicks that swap a large picture for ${form}`,
      thrice(async ({ run, click, site }, number) => {
        await run(`document.querySelector("#card").dataset.form = "${form}"`);
        await click('#card');
        await until(() => site.requests(/scans/).length === number);
      }),
    ]),
  ),
  'choices in a list by script': inLoop(
    'document.querySelector("select").dispatchEvent(new Event("change"))',
  ),
  'navigations within the page': thrice(async ({ agent, tab, site }, number) => {
    await agent.navigate(tab, site.url(`/app#${number}`));
    await until(() => site.requests(/route/).length === number);
  }),
  "an extension's injected script": ({ agent, tab }) =>
    agent.run(
      (tabId) =>
        chrome.scripting.executeScript({
          target: { tabId },
          func: () => [1, 2, 3].forEach((number) => fetch(`/api/record/${number}`)),
        }),
      tab,
    ),
};

async function gapsAfter(stage, habit) {
  const app = await openApp(stage, 1);
  await habit(app);
  await until(() => app.site.requests(CONTENT).length >= 4);
  return { site: app.site, shortest: Math.min(...gapsOf(app.site.requests(CONTENT))) };
}

const CLOSED_WAYS = {
  'a click': ({ click }) => click('#closed'),
  'what follows the slow answer to a click': ({ click }) => click('#slow'),
  'a fetch': ({ run }) => run('void fetch("/closed/list")'),
  "a fetch through the page's library": ({ run }) => run('void get("/closed/list")'),
  'a frame': ({ run }) =>
    run('void document.body.insertAdjacentHTML("beforeend", "<iframe src=/closed/list>")'),
  'a picture': ({ run }) => run('void (new Image().src = "/closed/1.jpg")'),
  'a redirect': ({ run, site }) => {
    site.route(/^\/hop/, (_, response) => response.writeHead(302, { location: '/closed/list' }).end());
    return run('void fetch("/hop")');
  },
};

describe('control: without the guard', () => {
  const stage = guardStage({ guarded: false });

  test.each(Object.keys(HABITS))('%s come closer than the pace', async (name) => {
    expect((await gapsAfter(stage, HABITS[name])).shortest).toBeLessThan(1000);
  });

  test.each(Object.keys(CLOSED_WAYS))('%s reaches a path that robots.txt closes', async (name) => {
    const app = await openApp(stage, 0);
    await CLOSED_WAYS[name](app);
    expect(await until(() => app.site.requests(/closed/).length)).toBe(1);
  });

  test('a paused request leaves as the debugger goes', async () => {
    const { site, tab, run, agent } = await openApp(stage, 0);
    await agent.command(tab, 'Fetch.enable');
    await run('void fetch("/api/record/1")');
    await sleep(300);
    expect(site.requests(/record/)).toEqual([]);
    await agent.run((tabId) => chrome.debugger.detach({ tabId }), tab);
    await until(() => site.requests(/record/).length === 1);
  });
});

describe('with the guard', () => {
  const stage = guardStage();

  test.each(Object.keys(HABITS))('%s each count as an open and keep the pace', async (name) => {
    const { site, shortest } = await gapsAfter(stage, HABITS[name]);
    expect(shortest).toBeGreaterThanOrEqual(1000);
    expect(site.ledger().map(({ kind }) => kind)).toEqual(['page', 'turn', 'turn', 'turn']);
  });

  test('a background picture that a script swaps takes its turn', async () => {
    const { site, tab, run } = await openApp(stage, 1);
    await stage.call('agent.acts', { tabId: tab });
    await run('void paint(2)');
    await run('document.querySelector("#painted").offsetWidth');
    await until(() => site.requests(/scans/).length > 0);
    expect(site.ledger().map(({ kind }) => kind)).toEqual(['page', 'turn']);
  });

  test.each(Object.keys(CLOSED_WAYS))('%s does not reach a path that robots.txt closes', async (name) => {
    const app = await openApp(stage, 0);
    await CLOSED_WAYS[name](app);
    await until(() => app.site.refusals().includes('robots-path'));
    expect(app.site.requests(/closed/)).toEqual([]);
  });

  test.each([
    ['the agent has sent the tab on', ({ tab, site }) => stage.agent.navigate(tab, site.url('/endless'))],
    ['a second click has sent the tab on', ({ click }) => click('#on')],
    ["the extension's worker has been stopped", () => stage.stopWorker()],
  ])("a click's late request is still the agent's after %s", async (_, meanwhile) => {
    const app = await openApp(stage, 0);
    app.site.route(/^\/endless/, () => {});
    const late = `<button id=late onclick="setTimeout(() => fetch('/closed/late'), 1200)">All</button>`;
    app.site.page('/late', `${late}<a id=on href=/endless>on</a>`);
    await stage.agent.open(app.site.url('/late'), app.tab);
    await app.click('#late');
    await meanwhile(app);
    await sleep(2500);
    expect(app.site.requests(/closed/)).toEqual([]);
    await stage.agent.open('https://www.archion.de/', app.tab);
    await stage.connected();
  });

  test('a request that has waited arrives as it was made', async () => {
    const { site, run } = await openApp(stage, 2);
    const options = { method: 'POST', body: 'Novák', headers: { 'x-token': 'a' } };
    expect(await run(`get("/api/search", ${JSON.stringify(options)})`)).toBe('content of /api/search');
    expect(site.requests(/search/)).toMatchObject([
      {
        method: 'POST',
        body: Buffer.from('Novák').toString('latin1'),
        headers: {
          referer: site.url('/app'),
          cookie: 'login=1',
          'x-token': 'a',
          'sec-fetch-site': 'same-origin',
        },
      },
    ]);
  });

  test("a script on another site keeps the archive's pace, with its preflights", async () => {
    const site = await stage.site({ pace: { seconds: 1 } });
    site.route(/^\/api/, (_, response) =>
      response
        .writeHead(200, { 'access-control-allow-origin': '*', 'access-control-allow-headers': '*' })
        .end('ok'),
    );
    const tab = await stage.agent.open('https://elsewhere.example/');
    const fetches = `[1, 2, 3].map((n) => fetch("${site.url('/api/')}" + n, { headers: { a: "b" } }).then((r) => r.text()))`;
    await stage.call('agent.acts', { tabId: tab });
    expect(await stage.agent.evaluate(tab, `Promise.all(${fetches})`)).toEqual(['ok', 'ok', 'ok']);
    const preflights = site.requests().filter(({ method }) => method === 'OPTIONS');
    expect(Math.min(...gapsOf(preflights))).toBeGreaterThanOrEqual(1000);
    expect([preflights.length, site.ledger().length]).toEqual([3, 3]);
  });

  test('what a page needs to start up arrives whole, as one open, on the slowest of sites', async () => {
    const { site, run } = await openApp(stage, 120, '?needs=100');
    expect(await run('started.then((texts) => texts.length)')).toBe(100);
    expect([site.requests(/start/).length, site.ledger().length, site.refusals()]).toEqual([100, 1, []]);
  });

  test('so does all that one click needs', async () => {
    const { site, click } = await openApp(stage, 1, '?needs=100');
    await until(() => site.requests(/start/).length === 100);
    await click('#much');
    await until(() => site.requests(/detail/).length === 100);
    expect([site.ledger().length, site.refusals()]).toEqual([2, []]);
  });

  test('a link that reports its click before it leads on waits for one slot', async () => {
    const { site, tab, click, agent } = await openApp(stage, 6);
    await click('#link');
    await until(() => site.requests(/elsewhere/).length > 0);
    await agent.settled(tab);
    expect(site.ledger()).toHaveLength(2);
    expect(gapsOf(site.requests(/app$|elsewhere/))[0]).toBeGreaterThanOrEqual(6000);
  });

  test('the agent is told when a page has given up what waited for its turn', async () => {
    const { site, tab, click, agent } = await openApp(stage, 8);
    await click('#hasty');
    await until(async () => (await agent.text(tab)).includes('The page gave it up'));
    expect(await agent.text(tab)).toContain('No records');
    expect(site.requests(/search/)).toEqual([]);
  });

  test('the page says that its content waits, and the hook lets the agent read only once its turn has come', async () => {
    const { site, tab, click, agent } = await openApp(stage, 5);
    await click('#next');
    await until(async () => (await agent.text(tab)).includes('waits for its turn'));
    const event = {
      hook_event_name: 'PreToolUse',
      session_id: 'reads',
      cwd: stage.computer.cwd,
      tool_name: 'mcp__claude-in-chrome__get_page_text',
      tool_input: { tabId: tab },
    };
    expect((await stage.computer.run(['hook'], { input: JSON.stringify(event) })).stdout).toBe('');
    expect(performance.now() - site.requests(CONTENT)[0].time).toBeGreaterThanOrEqual(5000);
    await until(async () => /^content of \/api\/record\/1(?!.*strom-guard)/s.test(await agent.text(tab)));
  });

  test('on a site that asks for 120 s, nothing leaves, and the agent is told that the page is stale', async () => {
    const { site, tab, run, click, agent } = await openApp(stage, 120);
    for (let count = 0; count < 6; count++) await click('#next');
    await run('Promise.allSettled(Array.from({ length: 20 }, (_, n) => fetch("/api/record/" + n)))');
    await until(async () => /was not sent.*\(busy\)/s.test(await agent.text(tab)));
    const told = async () => (await stage.call('agent.acts', { tabId: tab })).refusal?.code;
    expect([await told(), await told()]).toEqual(['busy', undefined]);
    expect(site.requests(/api/)).toEqual([]);
  });

  test.each([
    ['a click', ({ click }) => click('#next')],
    ['a script', ({ run }) => run('void fetch("/api/record/1")')],
  ])('Cancel on the debugging bar does not release what %s has asked for', async (_, act) => {
    const app = await openApp(stage, 8);
    await act(app);
    await until(async () => (await app.agent.text(app.tab)).includes('waits for its turn'));
    await (await stage.worker()).evaluate((tabId) => chrome.debugger.detach({ tabId }), app.tab);
    await sleep(1000);
    expect(app.site.requests(/api/)).toEqual([]);
  });

  test('Stop holds back what a click had asked for, also when its turn comes', async () => {
    const { site, tab, click, agent } = await openApp(stage, 6);
    await click('#next');
    await until(async () => (await agent.text(tab)).includes('waits for its turn'));
    await stage.computer.ok('stop');
    onTestFinished(async () => {
      liftStop(stage.computer.home);
      await stage.call('refresh');
    });
    await until(() => performance.now() > site.requests()[0].time + 7500);
    expect(site.requests(/api/)).toEqual([]);
  });

  test.each([429, 503])(
    'a %i from a server that no list ties to the archive stops its viewer',
    async (status) => {
      const site = await stage.site({ pace: { seconds: 1 } });
      const server = `images-${status}.example`;
      stage.archive.route(server, /^/, (_, response) =>
        response.writeHead(status, { 'retry-after': '600' }).end(),
      );
      site.page(
        '/viewer',
        `<img id=scan><button onclick="scan.src = 'https://${server}/' + ++this.value + '.jpg'">Next</button>`,
      );
      const tab = await stage.agent.open(site.url('/viewer'));
      await stage.agent.click(tab, 'button');
      await until(async () => (await stage.call('agent.acts', { tabId: tab })).refusal?.code === 'resting');
      await stage.agent.click(tab, 'button');
      await stage.agent.evaluate(tab, `fetch('https://${server}/9.jpg').catch(() => {})`);
      expect(stage.archive.requests(server)).toHaveLength(1);
      expect(site.ledger().map(({ kind }) => kind)).toEqual(['page', 'turn']);
    },
  );

  test('a 429 to a frame that has waited for its turn rests the site', async () => {
    const { site, tab, run } = await openApp(stage, 2);
    site.route(/^\/frame/, (_, response) =>
      response.writeHead(429, { 'retry-after': '600' }).end('Slow down'),
    );
    await run('void document.body.insertAdjacentHTML("beforeend", "<iframe src=/frame>")');
    await until(async () => (await stage.call('agent.acts', { tabId: tab })).refusal?.code === 'resting');
    expect(site.requests(/frame/)).toHaveLength(1);
  });

  test('a record page whose comment form has a captcha is no check for a human', async () => {
    const site = await stage.site();
    const form = '<form><textarea name=comment></textarea><div class=g-recaptcha>I am no robot</div></form>';
    site.page('/record', `<p>${'Baptisms of the parish, 1784 to 1801. '.repeat(12)}</p>${form}`);
    site.page('/wall', form);
    const refusalAt = async (path) => {
      const tabId = await stage.agent.open(site.url(path));
      await sleep(400);
      return (await stage.call('agent.acts', { tabId })).refusal?.code;
    };
    expect([await refusalAt('/record'), await refusalAt('/wall')]).toEqual([undefined, 'human-check']);
  });
});
