// @ts-check
// Makes a fresh clone ready to run: dependencies, build and a browser. With --tests, also what only tests need.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findBrowser, NO_BROWSER } from './find-browser.js';

const SOURCES = [
  'assets',
  'build',
  'extension',
  'native-host',
  'policy',
  'protocol',
  'tests/demo',
  'tests/practice',
  'tests/rig',
];
/** The programs that tests call on Linux, each with its Debian package. */
const TEST_PROGRAMS = {
  Xvfb: 'xvfb',
  openbox: 'openbox',
  xdotool: 'xdotool',
  script: 'bsdutils',
  unshare: 'util-linux',
  ip: 'iproute2',
  git: 'git',
};

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/** @param {string} message @returns {never} */
function stop(message) {
  console.error(message);
  process.exit(1);
}

/** @param {string} line */
function run(line) {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  const { status, stdout, stderr } = spawnSync(line, {
    shell: true,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (status !== 0) stop(`${stdout}${stderr}\n"${line}" failed. Mend the cause above, then try again.`);
}

/**
 * Does the work unless it has been done for these very files.
 * @param {string} stamp @param {string[]} files @param {string} notice @param {string} line
 */
function unlessDone(stamp, files, notice, line) {
  const hash = createHash('sha256');
  for (const file of files) hash.update(file).update(readFileSync(file));
  const digest = hash.digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  console.log(notice);
  run(line);
  writeFileSync(stamp, digest);
}

/** @param {string} program */
const has = (program) => spawnSync('sh', ['-c', `command -v ${program}`]).status === 0;

/** @param {string[]} packages @param {string} otherwise */
function install(packages, otherwise) {
  if (process.getuid?.() !== 0 || !has('apt-get')) stop(otherwise);
  console.log(`Installing ${packages.join(', ')} …`);
  run(`apt-get update && apt-get install -y --no-install-recommends ${packages.join(' ')}`);
}

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  stop(
    `This is Node ${process.versions.node}. Install Node 20.19 or later from https://nodejs.org/ and try again.`,
  );
}

if (!findBrowser()) {
  if (process.env.CHROME_PATH) stop(NO_BROWSER);
  install(['chromium', 'fonts-dejavu-core'], NO_BROWSER);
}
if (process.argv.includes('--tests') && process.platform === 'linux') {
  const missing = Object.entries(TEST_PROGRAMS).flatMap(([program, from]) => (has(program) ? [] : from));
  if (missing.length > 0)
    install(missing, `The tests need more programs. On Debian: sudo apt install ${missing.join(' ')}`);
}

unlessDone(
  'node_modules/.installed',
  ['package-lock.json'],
  'Installing the dependencies …',
  'npm ci --include=dev --ignore-scripts --no-audit --no-fund',
);

const sources = SOURCES.flatMap((folder) =>
  readdirSync(folder, { recursive: true }).map((name) => join(folder, String(name))),
);
const files = [
  'package.json',
  'package-lock.json',
  'manifest.config.ts',
  ...sources.filter((path) => statSync(path).isFile()).sort(),
];
unlessDone('dist/.built', files, 'Building …', 'npm run -s build');
