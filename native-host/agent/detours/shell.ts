import { textOf } from '../../platform/json.ts';
import { refuse } from '../answer.ts';
import type { Answer } from '../answer.ts';
import { startFolderOf } from '../event.ts';
import type { AgentEvent } from '../event.ts';
import { posesAsHuman, sidestepsLedger } from './disguise.ts';
import { FILED_SCAN, mayChangeFiles, redirectsToScan } from './filed-scans.ts';
import { inResearch, OWN_FILE } from './own-files.ts';
import { programsIn } from './programs.ts';
import { LONGEST_TEXT, ShellState } from './shell-state.ts';
import { writesOwnFiles } from './shell-writes.ts';
import { targetsOf } from './web-clients.ts';

const DISGUISE = {
  code: 'not-the-human',
  message: 'This line would pass a strom command off as the human’s, or as another session’s.',
  hint: 'Run the strom command plainly: it asks the human where that is needed.',
};

const UNREADABLE = {
  code: 'bad-input',
  message: 'This line is nested too deeply to be judged.',
  hint: 'Split it into simpler commands, and write long text with a file tool.',
};

/** Refuses the plain ways round the guard. It stops an over-eager agent, and is no sandbox. */
export async function beforeShell(event: AgentEvent): Promise<Answer | undefined> {
  const state = new ShellState(event.cwd);
  const dialect = event.tool === 'PowerShell' ? 'powershell' : 'posix';
  const line = (textOf(event.input.command) ?? '').slice(0, LONGEST_TEXT);
  const started = await programsIn(line, { dialect, state, depth: 0 }).catch(() => undefined);
  if (!started) return refuse(UNREADABLE);
  const folders = [event.cwd, state.cwd, startFolderOf(event, process.env) ?? event.cwd];
  if (posesAsHuman(started) || (sidestepsLedger(started) && folders.some(inResearch)))
    return refuse(DISGUISE);
  if (writesOwnFiles(started)) return refuse(OWN_FILE);
  if (started.some(redirectsToScan)) return refuse(FILED_SCAN);
  const changers = started.filter(mayChangeFiles);
  const loss = changers.length > 0 && (await import('./file-losses.ts')).lossAmong(changers, started);
  if (loss) return refuse(loss);

  const targets = await targetsOf(started, state);
  if (targets.urls.length + targets.perhaps.length === 0) return undefined;
  return (await import('./shell-requests.ts')).judgeShellRequests(event, targets);
}
