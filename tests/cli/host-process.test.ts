import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { dirname, join } from 'node:path';
import Libsql from 'libsql';
import { expect, onTestFinished, test } from 'vitest';
import { encodeFrame, frameReader } from '../../native-host/net/framing.ts';
import { runningHosts } from '../../native-host/store/hosts.ts';
import { Machine, MACHINE_FILE } from '../../native-host/store/machine.ts';
import { PROTOCOL_VERSION } from '../../protocol/identity.ts';
import { EXTENSION_METHODS, HOST_METHODS } from '../../protocol/methods.ts';
import { createPeer } from '../../protocol/rpc.ts';
import { ROOT, scratchComputer } from '../rig/computer.ts';
import { until } from '../rig/until.ts';

function scratch() {
  const computer = scratchComputer();
  const machine = new Machine(computer.home);
  onTestFinished(() => {
    machine.db.close();
    computer.remove();
  });
  return { computer, machine };
}

/** Starts the built host and speaks to it as the extension does. */
function startHost(computer, handlers = {}) {
  const child = spawn(process.execPath, [join(ROOT, 'dist/host/host.js')], { env: computer.env });
  const exited = once(child, 'exit');
  const rulebooks = [];
  const peer = createPeer({
    ours: EXTENSION_METHODS,
    theirs: HOST_METHODS,
    handlers: { changed: () => null, 'rules.update': (book) => (rulebooks.push(book), null), ...handlers },
    send: (message) => child.stdin.write(encodeFrame(message)),
  });
  child.stdin.on('error', () => {});
  child.stdout.on('data', frameReader(peer.receive));
  const end = () => (child.stdin.end(), exited);
  onTestFinished(end);
  return {
    call: peer.call,
    rulebooks,
    end,
    hello: (protocol = PROTOCOL_VERSION) => peer.call('hello', { protocol, version: '0' }),
  };
}

const ask = (url, headers = {}) =>
  new Promise((resolve) => get(url, { headers }, (response) => resolve(response.resume())));

test('an extension of another protocol is told the version and given nothing', async () => {
  const { computer, machine } = scratch();
  const host = startHost(computer);
  expect(await host.hello(PROTOCOL_VERSION + 1)).toEqual({
    protocol: PROTOCOL_VERSION,
    version: expect.any(String),
  });
  await expect(
    host.call('tab.open', { tabId: 1, period: 'p', url: 'https://a.test/', post: false }),
  ).rejects.toMatchObject({ code: 'unknown-method' });
  expect(runningHosts(machine)).toEqual([]);
});

test.each([
  ['store-damaged', (file) => writeFileSync(file, 'no database '.repeat(1000))],
  ['store-newer', (file) => new Libsql(file).exec('PRAGMA user_version = 99')],
])('%s: the extension is told why and given nothing, and the file is left as it is', async (code, hurt) => {
  const computer = scratchComputer();
  onTestFinished(computer.remove);
  const file = join(computer.home, MACHINE_FILE);
  mkdirSync(computer.home);
  hurt(file);
  const bytes = readFileSync(file);
  const host = startHost(computer);
  const hello = await host.hello().catch((error) => ({ code: error.code, message: error.message }));
  expect(hello.rulebook).toBeUndefined();
  expect(hello).toMatchObject(
    code === 'store-damaged'
      ? { lostRules: { copied: null } }
      : { code, message: expect.stringContaining(file) },
  );
  await expect(
    host.call('tab.open', { tabId: 1, period: 'p', url: 'https://a.test/', post: false }),
  ).rejects.toMatchObject({ code: 'unknown-method' });
  expect(readFileSync(file).equals(bytes)).toBe(true);
});

test("the socket is the user's alone, and goes with the host", async () => {
  const { computer, machine } = scratch();
  const host = startHost(computer);
  await host.hello();
  const [{ socket }] = runningHosts(machine);
  expect(statSync(dirname(socket)).mode & 0o777).toBe(0o700);
  await host.end();
  expect(existsSync(dirname(socket))).toBe(false);
  expect(machine.db.all('SELECT * FROM hosts')).toEqual([]);
});

test('the gate wants its token and its own host name, and redirects only where the extension says', async () => {
  const host = startHost(scratch().computer, {
    'gate.arrived': ({ url }) =>
      url.endsWith('held') ? { step: 'go-on', url: 'https://a.test/held' } : { step: 'wait' },
  });
  const { gate } = (await host.hello()).rulebook;
  expect((await ask(`${gate}new?https://a.test/held`)).headers.location).toBe('https://a.test/held');
  expect((await ask(`${gate}new?https://a.test/other`)).statusCode).toBe(200);
  expect((await ask(`${gate}new?https://a.test/held`, { host: 'rebound.test' })).statusCode).toBe(404);
  expect((await ask(new URL('/guess/new?https://a.test/held', gate))).statusCode).toBe(404);
});

test('two profiles at once share one pace, and both hear of a new record', async () => {
  const { computer } = scratch();
  const hosts = [startHost(computer), startHost(computer)];
  await Promise.all(hosts.map((host) => host.hello()));
  await computer.ok('archives', 'add', 'paced.test', '--tier', 'restricted', '--pace', '20');
  for (const host of hosts)
    await until(() => host.rulebooks.at(-1).sites.some((site) => site.scope === 'paced.test'));
  const opening = { tabId: 1, period: 'p', url: 'https://paced.test/', post: false };
  const passages = await Promise.all(hosts.map((host) => host.call('tab.open', opening)));
  expect(passages.map((passage) => passage.kind).sort()).toEqual(['go', 'hold']);
});

test('the question of a command that is killed is withdrawn', async () => {
  const { computer } = scratch();
  const [asked, withdrawn] = [[], []];
  const host = startHost(computer, {
    'consent.ask': ({ id }) => new Promise(() => asked.push(id)),
    'consent.withdraw': ({ id }) => (withdrawn.push(id), null),
  });
  await host.hello();
  const asker = computer.agent('allow', 'archive', 'parish.example', '--way', 'slow');
  await until(() => asked.length > 0);
  expect(withdrawn).toEqual([]);
  asker.child.kill('SIGKILL');
  await until(() => withdrawn.length > 0);
  expect(withdrawn).toEqual(asked);
});
