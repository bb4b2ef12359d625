/**
 * Loaded before the CLI with `--require`. It dies before the rename or removal numbered `KILL_AT`, or
 * finds the disk full from the unpacked file, or the streamed piece, numbered `FULL_AT` on. A file
 * named `HELD` cannot be replaced.
 */
/* eslint-disable @typescript-eslint/no-require-imports -- `--require` loads only CommonJS */
const fs = require('node:fs');

const { KILL_AT, FULL_AT, HELD } = process.env;
let [steps, writes] = [0, 0];

for (const name of ['renameSync', 'rmSync']) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (++steps === Number(KILL_AT)) process.kill(process.pid, 'SIGKILL');
    if (HELD && String(args[1]).endsWith(HELD)) throw Object.assign(new Error('held'), { code: 'EBUSY' });
    return real(...args);
  };
}

const isFull = () => ++writes >= Number(FULL_AT);
const noRoom = () => Object.assign(new Error('no room'), { code: 'ENOSPC' });

const { writeFile } = fs.promises;
fs.promises.writeFile = (...args) => (isFull() ? Promise.reject(noRoom()) : writeFile(...args));
for (const name of ['write', 'writev']) {
  const real = fs[name];
  fs[name] = (...args) => (isFull() ? args.at(-1)(noRoom()) : real(...args));
}
