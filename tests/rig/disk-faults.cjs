/**
 * Loaded before the CLI with `--require`. It counts the steps that change the disk, and at step
 * `FAULT_AT` does what `FAULT` says: `kill` dies there, `tell` says so on stderr and goes on, for the
 * test to kill it a moment later, and `full` lets every write from there on fail halfway.
 */
/* eslint-disable @typescript-eslint/no-require-imports -- `--require` loads only CommonJS */
const fs = require('node:fs');
const Libsql = require('libsql');

const { FAULT, FAULT_AT } = process.env;
const { writeFileSync, writeSync } = fs;
let steps = 0;

function step() {
  if (++steps !== Number(FAULT_AT)) return;
  if (FAULT === 'kill') process.kill(process.pid, 'SIGKILL');
  if (FAULT === 'tell') writeSync(2, 'now');
}

function counted(owner, name, takesRoom = false) {
  const real = owner[name];
  owner[name] = function (...args) {
    if (name === 'exec' && !/COMMIT/.test(args[0])) return real.apply(this, args);
    step();
    if (!takesRoom || FAULT !== 'full' || steps < Number(FAULT_AT)) return real.apply(this, args);
    if (name.startsWith('write')) writeFileSync(args[0], args[1].slice(0, args[1].length / 2));
    const error = Object.assign(new Error('no space left on device'), { code: name === 'exec' ? 'SQLITE_FULL' : 'ENOSPC' });
    if (owner === fs.promises) return Promise.reject(error);
    throw error;
  };
}

counted(fs.promises, 'writeFile', true);
counted(fs, 'writeFileSync', true);
counted(Libsql.prototype, 'exec', true);
for (const name of ['renameSync', 'unlinkSync', 'rmSync', 'fsyncSync']) counted(fs, name);
if (FAULT === 'count') process.on('exit', () => writeSync(2, String(steps)));
