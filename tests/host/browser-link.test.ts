import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { askBrowsers } from '../../native-host/net/browser-link.ts';
import { registerHost } from '../../native-host/store/hosts.ts';
import { ruleBook } from '../rig/rule-book.ts';

test('a frozen browser does not hold a command', async () => {
  const { machine } = ruleBook();
  const socket = join(machine.home, 'frozen.sock');
  const server = createServer((client) => client.resume());
  await once(server.listen(socket), 'listening');
  onTestFinished(() => server.close());
  registerHost(machine, { socket, pid: process.pid, gatePort: 1 });
  expect(await askBrowsers(machine, 50, (call) => call('refresh', {}))).toEqual([undefined]);
});
