import { execFile } from 'node:child_process';
import { errorOf } from '../../../protocol/errors.ts';
import { failure } from '../../../protocol/failure.ts';
import { filed } from '../../../protocol/waiting-methods.ts';
import type { Filed, PageOrder } from '../../../protocol/waiting-methods.ts';
import type { Environment } from '../../platform/environment.ts';
import { jsonOf } from '../../platform/json.ts';
import { packageFile } from '../../platform/package-files.ts';
import type { BrowserHost } from './browser-host.ts';

/**
 * Takes in a research's folders, or a page's order, in a process of its own. A large or malformed
 * scan then can neither stall nor crash the host, which every page of the agent's waits for.
 */
export async function intakeInChild(env: Environment, dir: string, order?: PageOrder): Promise<Filed> {
  const args = [packageFile('dist', 'host', 'intake.js'), dir];
  const output = await new Promise<unknown>((resolve) => {
    const options = { env, maxBuffer: Infinity, windowsHide: true };
    const child = execFile(process.execPath, args, options, (_, stdout) => resolve(jsonOf(stdout)));
    child.stdin?.on('error', () => undefined).end(order && JSON.stringify(order));
  });
  const outcome = filed.safeParse(output).data;
  if (outcome) return outcome;
  const failed = failure.safeParse(output).data ?? {
    code: 'intake-stopped',
    message: 'The check of the images stopped midway. No file was lost.',
    hint: 'Try again, with fewer files if it lasts.',
  };
  throw errorOf(failed);
}

export async function fileForPage(host: BrowserHost, order: PageOrder): Promise<Filed> {
  const outcome = await intakeInChild(host.env, order.research, order);
  await host.changed('waiting');
  return outcome;
}
