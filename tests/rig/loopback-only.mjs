// Runs inside a new network namespace: `loopback-only.mjs SOCKET_FOLDER PROGRAM ARG…`. Each socket in the
// folder is named for a port of a test's server, and those ports are all that the program can reach.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';

const [folder, program, ...args] = process.argv.slice(2);
execFileSync('ip', ['link', 'set', 'lo', 'up'], { env: { PATH: '/usr/sbin:/sbin:/usr/bin:/bin' } });
for (const port of readdirSync(folder)) {
  const server = createServer((client) => pipeline(client, connect(join(folder, port)), client, () => {}));
  await once(server.listen(Number(port), '127.0.0.1'), 'listening');
}
const child = spawn(program, args, { stdio: 'inherit' });
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.kill(signal));
child.on('exit', (code) => process.exit(code ?? 1));
