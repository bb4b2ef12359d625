import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll } from 'vitest';
import { storeOwnArchive } from '../../native-host/store/archive-list.ts';
import { NATIVE_HOST_NAME } from '../../protocol/identity.ts';
import { sendPage } from '../practice/archive.ts';
import { startStage } from './stage.ts';

/** One stage for a whole file of tests. Each test lists an archive of its own, and its tabs are closed after it. */
export function guardStage(options = {}) {
  let hosts = 0;
  const stage = {
    /** Lists a new archive, allowed and with `/secret/` forbidden unless `entry` says otherwise. */
    async site(entry = {}) {
      const host = `site-${++hosts}.test`;
      storeOwnArchive(stage.machine, {
        host,
        name: host,
        archive: 'test',
        tier: 'allowed',
        forbiddenPaths: ['/secret/'],
        ...entry,
      });
      if (stage.hostPid()) await stage.call('refresh');
      const exactly = (path) => new RegExp(`^${path}(?:\\?|$)`);
      return {
        host,
        url: (path) => `https://${host}${path}`,
        page: (path, html, answer) =>
          stage.archive.route(host, exactly(path), (_, response) => sendPage(response, html, answer)),
        route: (path, handler) => stage.archive.route(host, path, handler),
        requests: (path = /^(?!\/robots\.txt)/) => stage.archive.requests(host, path),
        ledger: () => stage.machine.db.all('SELECT kind, url FROM ledger WHERE site = ? ORDER BY at', host),
        refusals: () =>
          stage.machine.db.all('SELECT code FROM refusals WHERE site = ?', host).map((row) => row.code),
      };
    },

    /** Keeps Chrome from starting a host while the work runs, which is given a function that kills this one. */
    async withoutHost(work) {
      const manifest = join(stage.profile, 'NativeMessagingHosts', `${NATIVE_HOST_NAME}.json`);
      renameSync(manifest, `${manifest}.away`);
      try {
        await work(() => process.kill(stage.hostPid(), 'SIGKILL'));
      } finally {
        renameSync(`${manifest}.away`, manifest);
        // The agent's next page makes the extension try at once.
        await stage.agent.open('https://www.archion.de/');
        await stage.connected();
      }
    },
  };
  // Not a copy, since a restart gives the stage another browser and agent.
  beforeAll(async () => void Object.setPrototypeOf(stage, await startStage(options)));
  afterEach(async () => {
    const [, ...opened] = await stage.agent.tabs();
    await stage.agent.run(
      (ids) => chrome.tabs.remove(ids),
      opened.map((tab) => tab.id),
    );
  });
  afterAll(() => stage.close?.());
  return stage;
}

/** The gaps between requests, in ms, as the archive measured them. */
export const gapsOf = (requests) =>
  requests.slice(1).map((request, index) => request.time - requests[index].time);
