import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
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
const exec = async (cwd, program, ...args) => (await promisify(execFile)(program, args, { cwd })).stdout;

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

async function packedFile() {
  symlinkSync(join(ROOT, 'node_modules'), join(source, 'node_modules'));
  const [{ filename, files }] = JSON.parse(
    await exec(source, 'npm', 'pack', '--json', '--pack-destination', dir),
  );
  const paths = files.map(({ path }) => path);
  expect(paths).toContain('dist/extension/manifest.json');
  expect(paths.filter((path) => /^(?:tests|native-host)\/|\.zip$/.test(path))).toEqual([]);
  return join(dir, filename);
}

describe.runIf(process.platform === 'linux')('installed into an empty home', () => {
  test.for([
    ['the packed file', packedFile],
    ['the git URL', async () => `git+${pathToFileURL(source).href}`],
  ])(
    '%s sets itself up, saves a scan, runs the demo and goes again',
    { timeout: INSTALL_MS },
    async ([name, specOf]) => {
      const home = join(dir, name, 'Žofie Nová');
      mkdirSync(home, { recursive: true });
      const npm = (...args) =>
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
      await npm('install', await specOf());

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
      expect(saved.sha256).toBe(
        createHash('sha256')
          .update(await wholeScan(40).jpeg())
          .digest('hex'),
      );

      await browser.close();
      expect((await strom('demo')).saved).not.toEqual([]);
      const kept = treeOf(research);
      expect((await typed('setup', '--remove')).code).toBe(0);
      await npm('uninstall', 'strom-guard');
      expect(agentSettings()).toEqual(earlier);
      expect(treeOf(research)).toEqual(kept);
      const left = readdirSync(home, { recursive: true }).filter((path) =>
        /strom[-_]guard|^\.claude\.json/.test(path),
      );
      expect(
        left.filter((path) => !/^\.local\/share\/strom-guard(?:$|\/strom-guard\.db)/.test(path)),
      ).toEqual([]);
    },
  );
});
