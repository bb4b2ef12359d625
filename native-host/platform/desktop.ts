import { spawn } from 'node:child_process';
import { shellWord } from '../../policy/words.ts';
import { packageFile } from './package-files.ts';
import type { Environment } from './environment.ts';

/** A program that has not failed by then has opened its window. */
const STARTED_MS = 1500;

interface Launch {
  program: string;
  args: string[];
  env?: Environment;
}

/** The ways to show a folder or a web address, in the order in which they are tried. No shell reads the target. */
export function openers(platform: NodeJS.Platform, target: string): Launch[] {
  if (platform === 'darwin') return [{ program: 'open', args: [target] }];
  if (platform !== 'win32') {
    return [
      { program: 'xdg-open', args: [target] },
      { program: 'gio', args: ['open', target] },
    ];
  }
  const script = /^https?:/.test(target)
    ? 'Start-Process $env:STROM_TARGET'
    : 'Invoke-Item -LiteralPath $env:STROM_TARGET';
  return [
    { program: 'powershell.exe', args: ['-NoProfile', '-Command', script], env: { STROM_TARGET: target } },
  ];
}

/** The ways to run a command in a new terminal window, which starts in `dir`. */
export function terminals(
  platform: NodeJS.Platform,
  dir: string,
  command: string[],
  env: Environment,
): Launch[] {
  if (platform === 'win32') {
    // PowerShell ends a quoted word at a typographic quote too.
    const line = `& ${command.map((word) => `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`).join(' ')}`;
    const encoded = Buffer.from(line, 'utf16le').toString('base64');
    const script = `Start-Process powershell.exe -ArgumentList '-NoExit','-EncodedCommand','${encoded}'`;
    return [{ program: 'powershell.exe', args: ['-NoProfile', '-Command', script] }];
  }
  if (platform === 'darwin') {
    const home = env.STROM_GUARD_HOME ? `STROM_GUARD_HOME=${shellWord(env.STROM_GUARD_HOME)} ` : '';
    const line = `cd ${shellWord(dir)} && ${home}${command.map(shellWord).join(' ')}`;
    const script = [
      'on run argv',
      'tell application "Terminal"',
      'activate',
      'do script (item 1 of argv)',
      'end tell',
      'end run',
    ];
    return [{ program: 'osascript', args: [...script.flatMap((step) => ['-e', step]), line] }];
  }
  const known = {
    'xdg-terminal-exec': [],
    'gnome-terminal': ['--'],
    konsole: ['-e'],
    'xfce4-terminal': ['-x'],
    'x-terminal-emulator': ['-e'],
    xterm: ['-e'],
  };
  return Object.entries(known).map(([program, before]) => ({ program, args: [...before, ...command] }));
}

async function launch(ways: Launch[], env: Environment, cwd?: string): Promise<boolean> {
  for (const way of ways) {
    const started = await new Promise<boolean>((resolve) => {
      const detached = process.platform !== 'win32';
      const child = spawn(way.program, way.args, {
        env: { ...env, ...way.env },
        cwd,
        stdio: 'ignore',
        detached,
        windowsHide: true,
      });
      const timer = setTimeout(() => resolve(true), STARTED_MS);
      const end = (ok: boolean): void => {
        clearTimeout(timer);
        resolve(ok);
      };
      child
        .on('error', () => end(false))
        .on('exit', (code) => end(code === 0))
        .unref();
    });
    if (started) return true;
  }
  return false;
}

export function openOnDesktop(env: Environment, target: string): Promise<boolean> {
  return launch(openers(process.platform, target), env);
}

/** The words after `strom` that start a chat about a task. */
export function chatWords(dir: string, task: string): string[] {
  return ['chat', '--task', task, '--research', dir];
}

export function openInTerminal(env: Environment, dir: string, words: string[]): Promise<boolean> {
  const command = [process.execPath, packageFile('dist', 'host', 'strom.js'), ...words];
  return launch(terminals(process.platform, dir, command, env), env, dir);
}
