import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isDeepStrictEqual, promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { shellWord } from '../../policy/words.ts';
import { startArchive } from '../practice/archive.ts';
import { driveStandInAgent, writeStandInAgent } from '../practice/stand-in-agent.ts';
import { mountViewers, wholeScan } from '../practice/viewers.ts';
import { startChromium } from '../rig/chromium.ts';
import { ROOT, start } from '../rig/computer.ts';
import { put, treeOf } from '../rig/files.ts';
import { untilItSays } from '../rig/until-it-says.ts';

const INSTALL_MS = 400_000;
/** Vitest's own `NODE_ENV` would make a build for development. */
const USER_ENV = { ...process.env, NODE_ENV: undefined };
const exec = async (cwd, program, ...args) =>
  (await promisify(execFile)(program, args, { cwd, env: USER_ENV })).stdout;
const sha256 = (content) => createHash('sha256').update(content).digest('hex');

let dir, source;

/** The working tree as a repository of its own, so that packing never rebuilds what other tests run. */
beforeAll(async () => {
  dir = realpathSync(mkdtempSync(join(tmpdir(), 'strom-install-')));
  source = join(dir, 'source');
  for (const name of readdirSync(ROOT).filter((each) => !['.git', 'node_modules', 'dist'].includes(each)))
    cpSync(join(ROOT, name), join(source, name), { recursive: true });
  await exec(source, 'git', 'init', '-q');
  await exec(source, 'git', 'add', '-A');
  await exec(
    source,
    'git',
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.org',
    '-c',
    'commit.gpgsign=false',
    'commit',
    '-qm',
    'Test',
  );
});
afterAll(() => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));

const npmIn = (home, ...args) =>
  exec(
    dir,
    'npm',
    ...args,
    '--global',
    '--prefix',
    join(home, 'npm'),
    '--prefer-offline',
    '--no-audit',
    '--no-fund',
  );
const packageIn = (home) => join(home, 'npm/lib/node_modules/strom-guard');

describe.runIf(process.platform === 'linux')('installed into an empty home', { timeout: INSTALL_MS }, () => {
  let home;
  beforeAll(async () => {
    home = join(dir, 'Žofie Nová');
    mkdirSync(home);
    await npmIn(home, 'install', `git+${pathToFileURL(source).href}`);
  }, INSTALL_MS);

  test('the packed file gives the whole build, and the same libraries as the git URL', async () => {
    // Installing from git has tried the build, so this packs the one that the other tests run.
    cpSync(join(ROOT, 'dist'), join(source, 'dist'), { recursive: true });
    put(join(source, '.prepared'));
    const [{ filename, files }] = JSON.parse(
      await exec(source, 'npm', 'pack', '--json', '--pack-destination', dir),
    );
    const paths = files.map(({ path }) => path);
    expect(paths).toContain('dist/extension/manifest.json');
    expect(paths.filter((path) => /^(?:tests|native-host)\/|\.zip$/.test(path))).toEqual([]);

    const other = join(dir, 'packed');
    await npmIn(other, 'install', join(dir, filename));
    for (const part of ['dist/host', 'dist/extension', 'dist/demo', 'assets'])
      expect(isDeepStrictEqual(treeOf(join(packageIn(other), part)), treeOf(join(ROOT, part))), part).toBe(
        true,
      );
    const libraries = (root) =>
      readdirSync(join(packageIn(root), 'node_modules'), { recursive: true }).sort();
    expect(libraries(other)).toEqual(libraries(home));
    const env = { PATH: process.env.PATH, STROM_GUARD_HOME: join(other, 'data') };
    expect((await start(join(other, 'npm/bin/strom'), ['init', 'Rodina'], { env, cwd: other })).code).toBe(0);
  });

  test('from the git URL it sets itself up, saves a scan, runs the demo and goes again', async () => {
    const archive = await startArchive();
    onTestFinished(() => archive.close());
    mountViewers(archive);
    const PATH = [join(home, 'npm/bin'), dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter);
    const env = {
      PATH,
      HOME: home,
      LANG: 'C.UTF-8',
      TMPDIR: dir,
      HTTP_PROXY: archive.proxy,
      HTTPS_PROXY: archive.proxy,
      ...archive.env,
    };
    const research = join(home, 'Rodina');
    const typed = (...args) =>
      start('script', ['-qec', ['strom', ...args].map(shellWord).join(' '), '/dev/null'], {
        env,
        cwd: home,
        input: null,
      });
    const strom = async (...args) => {
      const result = await start('strom', [...args, '--json'], {
        env,
        cwd: existsSync(research) ? research : home,
      });
      expect(result.code, `${args.join(' ')}: ${result.stdout}${result.stderr}`).toBe(0);
      return result.json;
    };

    put(
      join(home, '.claude/settings.json'),
      '{\r\n\t"hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "true" }] }] }\r\n}',
    );
    put(join(home, '.codex/hooks.json'), '{ "hooks": {} }\n');
    const agentSettings = () => ['.claude', '.codex'].map((folder) => treeOf(join(home, folder)));
    const earlier = agentSettings();
    const agentId = writeStandInAgent(join(home, 'stand-in'));
    expect((await typed('config', 'set', 'agent.extensionIds', agentId)).code).toBe(0);
    expect((await typed('allow', 'archive', 'parish.example', '--way', 'browser')).code).toBe(0);

    // The browser gets no PATH that leads to Node or strom, as when it is started from the desktop.
    const profile = join(home, '.config/chromium');
    const browser = await startChromium({
      profile,
      flags: archive.browserFlags,
      env: { ...env, PATH: '/usr/bin:/bin' },
    });
    onTestFinished(() => browser.close());
    await browser.loadExtension(join(home, 'stand-in'));
    const agent = await driveStandInAgent(browser, agentId);

    const settingUp = typed('setup');
    await untilItSays(settingUp, 'Waiting for the extension');
    await browser.loadExtension(join(home, '.local/share/strom-guard/extension'));
    expect(await settingUp).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('The extension is connected'),
    });
    expect(agentSettings()).not.toEqual(earlier);

    const page = 'http://parish.example/viewer/img/40';
    await strom('init', 'Rodina');
    await strom('recordset', 'add', 'Baptisms', '--url', page);
    await strom('task', 'add', 'Find the baptism', '--where', 'B1');
    await agent.open(page);
    const saved = await strom('media', 'save', 'T1', '--image', '40', '--at', page);
    expect(saved.sha256).toBe(sha256(await wholeScan(40).jpeg()));

    await browser.close();
    expect((await strom('demo')).saved).not.toEqual([]);
    const kept = treeOf(research);
    expect((await typed('setup', '--remove')).code).toBe(0);
    await npmIn(home, 'uninstall', 'strom-guard');
    expect(agentSettings()).toEqual(earlier);
    expect(treeOf(research)).toEqual(kept);
    const left = readdirSync(home, { recursive: true }).filter((path) =>
      /strom[-_]guard|^\.claude\.json/.test(path),
    );
    expect(
      left.filter(
        (path) => !/^\.local\/share\/strom-guard(?:$|-rules|\/(?:strom-guard\.db|rules-copies))/.test(path),
      ),
    ).toEqual([]);
  });
});
