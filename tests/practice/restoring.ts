import { storeOwnArchive } from '../../native-host/store/archive-list.ts';
import { until } from '../rig/until.ts';

export const RESTORE_FLAGS = ['--restore-last-session'];
const HOST = 'restored.archive.test';
let tries = 0;

/**
 * Closes the browser with two windows on a forbidden path, the agent's and the human's, and has it
 * restore them. Gives the paths that the archive is then asked for, without the mark of this try.
 */
export async function tryRestoring(stage) {
  const entry = { host: HOST, name: HOST, archive: 'routes', tier: 'allowed', forbiddenPaths: ['/secret/'] };
  storeOwnArchive(stage.machine, entry);
  if (stage.hostPid()) await stage.call('refresh');
  const mark = `?try-${++tries}`;
  const urlOf = (path) => `https://${HOST}${path}${mark}`;
  const tabAt = async (path) => (await stage.agent.tabs()).find((tab) => tab.url === urlOf(path));
  const loaded = (path) => until(async () => (await tabAt(path))?.status === 'complete', path, 45_000);

  const old = await stage.agent.tabs();
  const tab = await stage.agent.open(urlOf('/start'), await stage.agent.newWindow());
  // Chrome remembers who opened a page. One that the agent's extension opened has a rule of its own.
  await stage.agent.evaluate(tab, (url) => void (location.href = url), urlOf('/secret/agent'));
  await stage.browser.send('Target.createTarget', { url: urlOf('/secret/human'), newWindow: true });
  await Promise.all(['/secret/agent', '/secret/human'].map(loaded));
  await stage.agent.run(
    (ids) => chrome.tabs.remove(ids),
    old.map(({ id }) => id),
  );

  const since = stage.archive.log.length;
  await stage.restart();
  // The new start's own blank tab may stand in front of a restored one.
  for (const path of ['/secret/agent', '/secret/human']) {
    const { id } = await until(async () =>
      (await stage.agent.tabs()).find(({ url }) => url.endsWith(urlOf(path))),
    );
    await stage.agent.run((restored) => chrome.tabs.update(restored, { active: true }), id);
    await loaded(path);
  }
  const asked = stage.archive.log.slice(since).filter(({ path }) => path.endsWith(mark));
  return asked.map(({ path }) => path.replace(mark, '')).sort();
}
