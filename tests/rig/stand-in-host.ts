import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { encodeFrame, frameReader } from '../../native-host/net/framing.ts';
import { registerHost } from '../../native-host/store/hosts.ts';

/** Takes a browser's place on its host's socket. If `answer` gives nothing, the browser closes instead. */
export async function standInHost(machine, answer) {
  const socket = join(machine.home, 'stand-in.sock');
  const server = createServer((client) => {
    const read = frameReader(({ id, method, params }) => {
      const result = answer(method, params);
      if (result === undefined) client.destroy();
      else client.write(encodeFrame({ id, result }));
    });
    client.on('data', read).on('error', () => {});
  });
  await once(server.listen(socket).unref(), 'listening');
  registerHost(machine, { socket, pid: process.pid, gatePort: 4321 });
}
