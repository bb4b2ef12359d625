import { randomUUID } from 'node:crypto';
import { delimiter } from 'node:path';
import { sessionEnded } from '../agent/web-events.ts';
import type { Installation } from '../install/installation.ts';
import type { Environment } from '../platform/environment.ts';
import { pathFolders } from '../platform/program-path.ts';
import type { Research } from '../research/research.ts';
import { noteBrowserUse } from '../store/sessions.ts';

interface AgentSession {
  /** Give it to Claude Code as `--session-id`, so that the hook counts under the same name. */
  id: string;
  /** In it, `strom` is ours even where the user has another. */
  env: Environment;
}

/**
 * Lets `work` run one session whose requests are counted by themselves. It is made known beforehand,
 * since a save may open a page before any browser tool has run, and it is ended afterwards, since a
 * client that is killed runs no hook. Otherwise a tab would count towards the session before.
 */
export async function inAgentSession<Result>(
  { system, places }: Installation,
  { machine, dir }: Research,
  withBrowser: boolean,
  work: (session: AgentSession) => Promise<Result>,
): Promise<Result> {
  const id = randomUUID();
  const rest = Object.entries(system.env).filter(([name]) => name.toUpperCase() !== 'PATH');
  const PATH = [places.binDir, ...pathFolders(system)].join(delimiter);
  if (withBrowser) noteBrowserUse(machine, id, dir);
  try {
    return await work({ id, env: { ...Object.fromEntries(rest), PATH, STROM_SESSION: id } });
  } finally {
    await sessionEnded(machine, id);
  }
}
