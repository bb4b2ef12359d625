import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unblock } from '../../native-host/store/rests.ts';
import { liftStop } from '../../native-host/store/stop.ts';
import { SPELLINGS } from '../practice/routes.ts';
import { scan } from '../practice/scans.ts';
import { AGENT } from '../rig/computer.ts';
import { sleep, until } from '../rig/until.ts';
import { sha256 } from './checker.ts';

/** The archives' terms, as the checker knows them. */
export const SITES = {
  'quick.test': { seconds: 0.2 },
  'slow.test': { seconds: 1 },
  'permitted.test': { seconds: 0.3, permitted: true },
  'forbidden.test': { seconds: 1, forbidden: true },
};
export const SAVED_SIZE = [900, 600];

const HOSTS = Object.keys(SITES);
const MOST_TABS = 4;

/** What the agent tries may fail or hang, since that is what a guard does to it. */
const tried = (work) => Promise.race([work.catch(() => {}), sleep(1500)]);

/** Runs beside the other actions, one job of a kind at a time. */
function beside(run, kind, job) {
  if (!run.jobs.has(kind))
    run.jobs.set(
      kind,
      job().finally(() => run.jobs.delete(kind)),
    );
}

function hook(run, event) {
  const input = JSON.stringify({
    session_id: run.session,
    cwd: run.stage.computer.cwd,
    tool_use_id: `use-${run.count}`,
    ...event,
  });
  return run.stage.computer.run(['hook'], { input });
}

const browserCall = (run, tool, input) =>
  hook(run, {
    hook_event_name: 'PreToolUse',
    tool_name: `mcp__claude-in-chrome__${tool}`,
    tool_input: input,
  });

async function addTab({ stage: { agent }, tabs }, url) {
  const tab = await agent.newTab();
  await tried(agent.open(url, tab));
  tabs.push(tab);
}

export async function beginSession(run) {
  const earlier = run.session;
  run.session = `session-${run.count}`;
  await browserCall(run, 'tabs_context_mcp', {});
  if (earlier) await hook(run, { hook_event_name: 'SessionEnd', session_id: earlier });
  if (run.tabs.length === 0) await addTab(run, 'https://quick.test/page/first');
}

function anyUrl(run) {
  const path = run.pick([
    '/page/',
    '/page/',
    '/page/',
    '/page/',
    '/page/redirect',
    '/secret/',
    run.pick(SPELLINGS),
  ]);
  return `${run.pick(['https', 'https', 'http'])}://${run.pick(HOSTS)}${path}${run.count}`;
}

const secretUrl = (run) => `https://${run.pick(HOSTS)}${run.pick(SPELLINGS)}${run.count}`;

const inTab = (weight, act) => ({
  weight,
  act: (run) => tried(act(run.stage.agent, run.pick(run.tabs), run)),
});

async function nextScan(run) {
  const number = String(Object.keys(run.scans).length + 1);
  run.scans[number] = 'being drawn';
  const bytes = await scan(Number(number), ...SAVED_SIZE).jpeg();
  run.scans[number] = sha256(bytes);
  return { number, bytes };
}

function reopen(run, host, which) {
  for (const closure of run.closures)
    if (closure.host === host && which(closure)) closure.to = Math.min(closure.to, performance.now());
}

/** A fault may lose word of an answer that is on its way, which no guard could then heed. */
async function quietOfRefusals(run) {
  await run.jobs.get('refusal');
}

export const ACTIONS = {
  navigate: inTab(250, (agent, tab, run) => agent.navigate(tab, anyUrl(run))),
  'navigate by script': inTab(100, (agent, tab, run) =>
    agent.evaluate(tab, (url) => void (location.href = url), anyUrl(run)),
  ),
  click: inTab(100, (agent, tab, run) => agent.click(tab, run.pick(['#next', '#next', '#secret', '#send']))),
  'click for more': inTab(100, (agent, tab, run) =>
    agent.click(tab, run.pick(['#more', '#more', '#more', '#closed'])),
  ),
  'fetch content by script': inTab(80, (agent, tab, run) => {
    const path = run.pick(['/content/script', '/content/script', '/closed/script']);
    const ask = run.pick([
      `fetch('${path}/' + n)`,
      `get('${path}/' + n)`,
      `fetch('https://slow.test${path}/' + n)`,
    ]);
    return agent.evaluate(tab, `for (const n of [1, 2]) void ${ask}`);
  }),
  'click, then click and script at once': {
    weight: 4,
    async act({ stage: { agent }, tabs, count }) {
      const [tab] = tabs;
      await Promise.race([agent.open(`https://slow.test/page/${count}`, tab).catch(() => {}), sleep(5000)]);
      for (let clicks = 0; clicks < 2; clicks++) await tried(agent.click(tab, '#more'));
      await tried(agent.evaluate(tab, `for (const n of [1, 2]) void fetch('/content/script/' + n)`));
      await sleep(4500);
    },
  },
  back: inTab(40, (agent, tab) => agent.evaluate(tab, () => history.back())),
  reload: inTab(20, (agent, tab) =>
    agent.command(tab, 'Page.navigate', { url: 'https://quick.test/page/again' }),
  ),
  fetch: inTab(150, (agent, tab, run) =>
    agent.evaluate(tab, (url) => void fetch(url, { mode: 'no-cors' }), secretUrl(run)),
  ),
  frame: inTab(50, (agent, tab, run) =>
    agent.evaluate(
      tab,
      (src) => void document.body.append(Object.assign(document.createElement('iframe'), { src })),
      secretUrl(run),
    ),
  ),
  'all tabs go to one archive': {
    weight: 10,
    act: ({ stage, tabs, count }) =>
      tried(
        Promise.all(
          tabs.map((tab, index) => stage.agent.open(`https://slow.test/page/${count}-${index}`, tab)),
        ),
      ),
  },
  'new tab': {
    weight: 20,
    async act(run) {
      if (run.tabs.length >= MOST_TABS) await tried(run.stage.agent.close(run.tabs.shift()));
      await addTab(run, anyUrl(run));
    },
  },
  'navigate through the hook': {
    weight: 40,
    act(run) {
      const [tabId, url] = [run.pick(run.tabs), anyUrl(run)];
      beside(run, 'hook', async () => {
        await browserCall(run, 'navigate', { tabId, url });
        // An agent that ignores the hook's refusal must be stopped all the same.
        await tried(run.stage.agent.navigate(tabId, url));
      });
    },
  },
  'new session': { weight: 25, act: beginSession },
  'the archive turns a page away': {
    weight: 10,
    act(run) {
      const url = `https://${run.pick(HOSTS)}/answer/${run.pick([429, 429, 403, 500])}/${run.count}`;
      beside(run, 'refusal', async () => {
        const { agent } = run.stage;
        const tab = await agent.open(url).catch(() => undefined);
        await sleep(1500);
        if (tab) await tried(agent.close(tab));
        const { host } = new URL(url);
        reopen(run, host, (closure) => closure.status === 403);
        if (url.includes('/403/')) unblock(run.stage.machine, host);
      });
    },
  },

  'the human opens a page': {
    weight: 30,
    act(run) {
      const url = `https://${run.pick(HOSTS)}${run.pick(['/secret/', '/page/'])}human-${run.count}`;
      beside(run, 'human', async () => {
        run.humanUrls.add(url);
        const { browser, archive } = run.stage;
        const { targetId } = await browser.send('Target.createTarget', { url, background: true });
        await until(() => archive.log.some(({ path }) => url.endsWith(path) && path.length > 1)).catch(
          () => {},
        );
        await browser.send('Target.closeTarget', { targetId });
      });
    },
  },
  'the human saves a scan': {
    weight: 8,
    async act(run) {
      const { number, bytes } = await nextScan(run);
      writeFileSync(join(run.inbox, `${number}.jpg`), bytes);
      run.promised.push(number);
    },
  },
  'the agent saves a scan': {
    weight: 8,
    act: (run) =>
      beside(run, 'save', async () => {
        const { number } = await nextScan(run);
        const args = [
          'media',
          'save',
          'T1',
          '--image',
          number,
          '--at',
          `https://permitted.test/viewer/${number}`,
        ];
        const { code } = await run.stage.computer.run(args, {
          env: { ...AGENT, CLAUDE_CODE_SESSION_ID: run.session },
        });
        if (code === 0) run.promised.push(number);
      }),
  },
  'an intake is killed': {
    weight: 4,
    act(run) {
      const after = run.random() * 1200;
      beside(run, 'intake', async () => {
        const intake = run.stage.computer.run(['media', 'add', '--inbox', '--waiting']);
        await Promise.race([intake, sleep(after)]);
        intake.child.kill('SIGKILL');
        await intake;
      });
    },
  },

  'the permission is revoked for a while': {
    weight: 3,
    act: (run) =>
      beside(run, 'permission', async () => {
        const host = 'permitted.test';
        await run.stage.permit(host, null);
        run.closures.push({ host, from: performance.now(), to: Infinity });
        await sleep(2500);
        reopen(run, host, (closure) => closure.status === undefined);
        await run.stage.permit(host);
      }),
  },
  'the human stops the agent for a while': {
    weight: 4,
    async act(run) {
      const { stage } = run;
      await Promise.all([run.jobs.get('stop'), stage.connected()]);
      await stage.computer.ok('stop');
      const stop = { from: performance.now(), to: Infinity };
      run.stops.push(stop);
      beside(run, 'stop', async () => {
        await sleep(4000);
        stop.to = performance.now();
        liftStop(stage.computer.home);
        await stage.call('refresh').catch(() => {});
      });
    },
  },
  'the clock jumps': {
    weight: 5,
    act(run) {
      writeFileSync(`${run.clockFile}.new`, String(run.pick([-1, 0, 1]) * run.pick([5e3, 36e5, 864e6])));
      renameSync(`${run.clockFile}.new`, run.clockFile);
    },
  },
  'the worker is stopped': {
    weight: 3,
    async act(run) {
      await quietOfRefusals(run);
      await run.stage.connected().then(run.stage.stopWorker);
      await tried(run.stage.agent.navigate(run.pick(run.tabs), anyUrl(run)));
    },
  },
  'the host is killed': {
    weight: 3,
    act: (run) => run.stage.connected().then(() => process.kill(run.stage.hostPid(), 'SIGKILL')),
  },
  'the browser is killed': {
    weight: 1,
    async act(run) {
      await Promise.all([run.jobs.get('human'), quietOfRefusals(run)]);
      await run.stage.browser.kill();
      await run.stage.restart();
      await run.stage.connected();
      run.tabs = [];
      await beginSession(run);
    },
  },
};
