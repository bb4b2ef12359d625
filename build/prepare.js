// npm runs this in a checkout, before packing, and twice in the clone of a git URL that it installs.
import { execFileSync } from 'node:child_process';
import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';

/** Nothing that is built needs these, and they are most of the download. */
const ONLY_FOR_CHECKS =
  /^(?:@types\/|@eslint\/|eslint|typescript|prettier|globals|vitest|fast-check|axe-core)/;
const BUILT_IN_CLONE = '.prepared';

const { env, platform, execPath } = process;
const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const inGitClone = env._PACOTE_NO_PREPARE_ !== undefined;
const isGlobal = env.npm_config_global === 'true' || env.npm_config_location === 'global';
const installed = join(
  env.npm_config_global_prefix ?? '',
  platform === 'win32' ? '' : 'lib',
  'node_modules',
  manifest.name,
);

function npm(...args) {
  const local = { ...env, npm_config_global: 'false', npm_config_location: 'project' };
  // Standard output stays free for what npm itself prints, such as the JSON of `npm pack`.
  execFileSync(execPath, [env.npm_execpath, ...args], { env: local, stdio: ['ignore', 2, 2] });
}

/**
 * Under `npm install -g <git URL>`, npm's own step for the build tools is global too. It installs none
 * of them, and swaps the folder being installed for a link to this clone, which is about to be deleted.
 */
function takeBackFolder() {
  if (!lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  const setAside = readdirSync(dirname(installed)).find((name) => name.startsWith(`.${manifest.name}-`));
  unlinkSync(installed);
  if (setAside) renameSync(join(dirname(installed), setAside), installed);
}

/** A slow download may have been under way while the folder was swapped. */
function checkLibraries() {
  const load = Object.keys(manifest.dependencies).map((name) => `require('${name}')`);
  try {
    execFileSync(execPath, ['-e', load.join(';')], { cwd: installed, stdio: 'ignore' });
  } catch {
    console.error(`npm lost a part of ${manifest.name} while installing it. Run the same command again.`);
    process.exit(1);
  }
}

function installBuildTools() {
  if (inGitClone) {
    const needed = Object.entries(manifest.devDependencies).filter(([name]) => !ONLY_FOR_CHECKS.test(name));
    writeFileSync(
      'package.json',
      JSON.stringify({ ...manifest, devDependencies: Object.fromEntries(needed) }, null, 2),
    );
  }
  npm('install', '--include=dev', '--ignore-scripts', '--no-save', '--no-audit', '--no-fund');
}

if (existsSync(BUILT_IN_CLONE)) {
  if (isGlobal) checkLibraries();
} else {
  if (inGitClone && isGlobal) takeBackFolder();
  if (!existsSync('node_modules/vite')) installBuildTools();
  npm('run', '--silent', 'build');
  if (inGitClone) writeFileSync(BUILT_IN_CLONE, '');
}
