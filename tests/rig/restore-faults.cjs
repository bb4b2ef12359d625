/**
 * Loaded before the CLI with `--require`. It dies before the rename or removal numbered `KILL_AT`, or
 * finds the disk full from the unpacked file numbered `FULL_AT` on.
 */
/* eslint-disable @typescript-eslint/no-require-imports -- `--require` loads only CommonJS */
const fs = require('node:fs');

const { KILL_AT, FULL_AT } = process.env;
let [steps, files] = [0, 0];

for (const name of ['renameSync', 'rmSync']) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (++steps === Number(KILL_AT)) process.kill(process.pid, 'SIGKILL');
    return real(...args);
  };
}

const { writeFile } = fs.promises;
fs.promises.writeFile = (...args) =>
  ++files >= Number(FULL_AT)
    ? Promise.reject(Object.assign(new Error('no room'), { code: 'ENOSPC' }))
    : writeFile(...args);
