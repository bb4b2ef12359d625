import { textOf } from '../../platform/json.ts';
import { refuse } from '../answer.ts';
import type { Answer } from '../answer.ts';
import type { AgentEvent } from '../event.ts';
import { posesAsHuman, sidestepsLedger } from './disguise.ts';
import { inResearch, OWN_FILE } from './own-files.ts';
import { programsIn } from './programs.ts';
import { writesOwnFiles } from './shell-writes.ts';
import { targetsOf } from './web-clients.ts';

/** A longer line is data, such as a file in a here-document. Its start is read. */
const LONGEST_LINE = 200_000;

const DISGUISE = {
  code: 'not-the-human',
  message: 'This line would pass a strom command off as the human’s, or as another session’s.',
  hint: 'Run the strom command plainly: it asks the human where that is needed.',
};

/** Codex may give the command as a list of words. */
function lineOf({ command }: AgentEvent['input']): string {
  const words: unknown[] = Array.isArray(command) ? command : [];
  return (
    textOf(command) ?? words.map((word) => `'${textOf(word)?.replaceAll("'", `'\\''`) ?? ''}'`).join(' ')
  );
}

/** Refuses the plain ways round the guard. It stops an over-eager agent, and is no sandbox. */
export async function beforeShell(event: AgentEvent): Promise<Answer | undefined> {
  const line = lineOf(event.input).slice(0, LONGEST_LINE);
  const started = programsIn(line, event.tool === 'PowerShell' ? 'powershell' : 'posix');
  if (posesAsHuman(line, started) || (sidestepsLedger(started) && inResearch(event.cwd)))
    return refuse(DISGUISE);
  if (writesOwnFiles(started, event.cwd)) return refuse(OWN_FILE);

  const targets = targetsOf(line, started);
  if (targets.urls.length + targets.perhaps.length === 0) return undefined;
  return (await import('./shell-requests.ts')).judgeShellRequests(event, targets);
}
