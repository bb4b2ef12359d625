import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import type { QuestionText } from '../../../protocol/consent-words.ts';
import { CONSENT_TIMEOUT_MS } from '../../../protocol/consent.ts';
import type { Environment } from '../../platform/environment.ts';
import { plainText } from '../../platform/plain-text.ts';

/** A program that exits with 0 for a yes, and for nothing else. The text reaches it as data only. */
interface Dialog {
  program: string;
  args: string[];
  env: Environment;
}

/** What a program needs to reach the screen. Any other variable might load code into it. */
const SCREEN_VARIABLES =
  /^(?:DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|XDG_CURRENT_DESKTOP|DBUS_SESSION_BUS_ADDRESS|LANG|LC_\w+|TEMP|TMP)$/;

/** Never `PATH`: whoever sets that could put a program there that says yes. */
const SYSTEM_FOLDERS = ['/usr/bin', '/bin', '/run/current-system/sw/bin'];

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

const NO_SCREEN = /(?:open|connect to) display|No user interaction allowed|UserInteractive/i;

const APPLE_SCRIPT = [
  'on run {theTitle, theText, theNo, theYes}',
  'set theReply to display dialog theText with title theTitle buttons {theNo, theYes} default button 1 cancel button 1 with icon caution',
  'if button returned of theReply is not theYes then error number -128',
  'end run',
];

const POWERSHELL_SCRIPT =
  "$ErrorActionPreference = 'Stop'; Add-Type -AssemblyName System.Windows.Forms; " +
  "$reply = [System.Windows.Forms.MessageBox]::Show($env:STROM_TEXT, $env:STROM_TITLE, 'YesNo', 'Warning', 'Button2', 'DefaultDesktopOnly'); " +
  "if ($reply -eq 'Yes') { exit 0 } else { exit 1 }";

/** The dialogs that a system may have, the best first. */
export function dialogsFor(platform: string, given: Environment, question: QuestionText): Dialog[] {
  const { title, yes, no } = question;
  const paragraphs = question.paragraphs.map(plainText);
  const text = paragraphs.join('\n\n');
  const env = Object.fromEntries(Object.entries(given).filter(([name]) => SCREEN_VARIABLES.test(name)));

  if (platform === 'darwin') {
    const args = [...APPLE_SCRIPT.flatMap((line) => ['-e', line]), title, text, no, yes];
    return [{ program: '/usr/bin/osascript', args, env }];
  }
  if (platform === 'win32') {
    const SystemRoot = /^[a-z]:\\windows$/i.exec(given.SystemRoot ?? '')?.[0] ?? 'C:\\Windows';
    const program = `${SystemRoot}\\System32\\WindowsPowerShell\\v1.0\\powershell.exe`;
    const args = ['-NoProfile', '-Command', POWERSHELL_SCRIPT];
    const words = { STROM_TITLE: title, STROM_TEXT: `${text}\n\n${yes}?` };
    return [{ program, args, env: { ...env, SystemRoot, ...words } }];
  }
  if (!env.DISPLAY && !env.WAYLAND_DISPLAY) return [];

  const zenity = ['--question', '--no-markup', '--default-cancel', '--width=480', `--title=${title}`];
  zenity.push(`--text=${text}`, `--ok-label=${yes}`, `--cancel-label=${no}`);
  // kdialog takes anything that looks like HTML for HTML, so it gets HTML in which nothing else does.
  const escaped = paragraphs.map((each) => each.replace(/[&<>\\]/g, (sign) => `&#${sign.charCodeAt(0)};`));
  const html = `<qt><p>${escaped.join('</p><p>')}</p></qt>`;
  const kdialog = ['--title', title, '--yes-label', yes, '--no-label', no, '--warningyesno', html];
  return SYSTEM_FOLDERS.flatMap((folder) => [
    { program: `${folder}/zenity`, args: zenity, env },
    { program: `${folder}/kdialog`, args: kdialog, env },
  ]);
}

/** Shows the first of the dialogs that is installed. Undefined where none can be shown. */
export function showDialog(dialogs: Dialog[], timeoutMs = CONSENT_TIMEOUT_MS): Promise<boolean | undefined> {
  const dialog = dialogs.find(({ program }) => existsSync(program));
  if (!dialog) return Promise.resolve(undefined);
  // A program that is asked to end might do so with 0.
  const options = { env: dialog.env, timeout: timeoutMs, killSignal: 'SIGKILL', windowsHide: true } as const;
  return new Promise((resolve) => {
    const shown = execFile(dialog.program, dialog.args, options, (error, _output, complaint) => {
      for (const signal of ENDING_SIGNALS) process.off(signal, goWithAsker);
      resolve(error && NO_SCREEN.test(complaint) ? undefined : !error);
    });
    function goWithAsker(signal: NodeJS.Signals): void {
      shown.kill('SIGKILL');
      if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
    }
    for (const signal of ENDING_SIGNALS) process.once(signal, goWithAsker);
  });
}
