import { execFile } from 'node:child_process';
import { errorOf } from '../../../protocol/errors.ts';
import { failure } from '../../../protocol/failure.ts';
import { filed, preview } from '../../../protocol/waiting-methods.ts';
import type { Filed, FolderAnswer, PageOrder } from '../../../protocol/waiting-methods.ts';
import type { Environment } from '../../platform/environment.ts';
import { jsonOf } from '../../platform/json.ts';
import { packageFile } from '../../platform/package-files.ts';
import type { BrowserHost } from './browser-host.ts';

/**
 * Images are decoded in a process of their own. A large or malformed scan then can neither stall nor
 * crash the host, which every page of the agent's waits for.
 */
function askChild(env: Environment, words: string[], input?: string): Promise<unknown> {
  const args = [packageFile('dist', 'host', 'intake.js'), ...words];
  return new Promise((resolve) => {
    const options = { env, maxBuffer: Infinity, windowsHide: true };
    const child = execFile(process.execPath, args, options, (_, stdout) => resolve(jsonOf(stdout)));
    child.stdin?.on('error', () => undefined).end(input);
  });
}

export async function previewInChild(env: Environment, path: string): Promise<string | null> {
  return preview.safeParse(await askChild(env, ['--preview', path])).data ?? null;
}

/** Takes in a research's folders, or a page's order. */
export async function intakeInChild(
  env: Environment,
  dir: string,
  order?: PageOrder | FolderAnswer,
): Promise<Filed> {
  const output = await askChild(env, [dir], order && JSON.stringify(order));
  const outcome = filed.safeParse(output).data;
  if (outcome) return outcome;
  const failed = failure.safeParse(output).data ?? {
    code: 'intake-stopped',
    message: 'The check of the images stopped midway. No file was lost.',
    hint: 'Try again, with fewer files if it lasts.',
  };
  throw errorOf(failed);
}

export async function fileForPage(host: BrowserHost, order: PageOrder | FolderAnswer): Promise<Filed> {
  const outcome = await intakeInChild(host.env, order.research, order);
  await host.changed('waiting');
  return outcome;
}
