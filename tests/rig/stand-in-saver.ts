import { once } from 'node:events';
import { appendFileSync, mkdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { speakOver } from '../../native-host/net/framing.ts';
import { downloadsFolder } from '../../native-host/store/downloads-folder.ts';
import { registerHost, unregisterHost } from '../../native-host/store/hosts.ts';
import { partsOf } from '../../protocol/capture.ts';
import { StromError } from '../../protocol/errors.ts';
import { PROTOCOL_VERSION, VERSION } from '../../protocol/identity.ts';
import { SAVER_METHODS, SOCKET_METHODS } from '../../protocol/methods.ts';
import { createPeer } from '../../protocol/rpc.ts';
import { refuse } from '../../protocol/save-refusals.ts';

/**
 * Takes the place of a browser that saves, for what a command decides by itself. `shows` gets each order
 * and the promise of the link's end, and gives `{ bytes, tiling, positioned }` or throws the refusal.
 */
export async function standInSaver(machine, shows) {
  const socket = join(machine.home, 'saver.sock');
  const saver = {
    shows,
    orders: [],
    /** How many images the viewer lists, or null if it keeps no list. */
    count: 300,
    /** What the human answers in the consent window. */
    agrees: false,
    close() {
      unregisterHost(machine, socket);
      server.close();
    },
  };
  const server = createServer((client) => {
    const hungUp = new Promise((resolve) => client.on('close', resolve));
    const handlers = {
      refresh: () => null,
      'consent.ask': () => ({ agreed: saver.agrees }),
      'browser.status': () => ({ protocol: PROTOCOL_VERSION, version: VERSION, agentInstalled: true }),
      'save.pages'() {
        if (saver.count === null) throw refuse.noPageList();
        const labels = Array.from({ length: saver.count }, (_, at) => String(at + 1));
        return { viewer: 'page', position: 1, labels };
      },
      'save.download'({ name, base64 }) {
        mkdirSync(downloadsFolder(machine), { recursive: true });
        appendFileSync(join(downloadsFolder(machine), name), base64, 'base64');
        return null;
      },
      async 'save.run'(order) {
        saver.orders.push(order);
        await command.call('save.progress', { stage: 'opening', done: 0, total: 0 });
        const { bytes, tiling, positioned = true } = await saver.shows(order, hungUp);
        for (const base64 of partsOf(bytes.toString('base64')))
          await command.call('save.part', { piece: 0, base64 });
        return {
          tabId: 1,
          pageUrl: order.url,
          imageUrl: `${order.url}.jpg`,
          viewer: 'image',
          tiling,
          positioned,
        };
      },
    };
    const command = speakOver(client, new StromError('command-gone', 'It has ended.', ''), (send) =>
      createPeer({ ours: SOCKET_METHODS, theirs: SAVER_METHODS, handlers, send }),
    );
  });
  await once(server.listen(socket).unref(), 'listening');
  registerHost(machine, { socket, pid: process.pid, gatePort: 4321 });
  return saver;
}
