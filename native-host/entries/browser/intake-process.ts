import { execFile } from 'node:child_process';
import { errorOf } from '../../../protocol/errors.ts';
import type { StromError } from '../../../protocol/errors.ts';
import { failure } from '../../../protocol/failure.ts';
import type { RESEARCH_JOBS } from '../../../protocol/research-methods.ts';
import type { Params, Result } from '../../../protocol/rpc.ts';
import { filed, preview } from '../../../protocol/waiting-methods.ts';
import type { Filed, FolderAnswer, PageOrder } from '../../../protocol/waiting-methods.ts';
import type { Environment } from '../../platform/environment.ts';
import { isRecord, jsonOf } from '../../platform/json.ts';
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

function failureIn(output: unknown): StromError {
  return errorOf(
    failure.safeParse(output).data ?? {
      code: 'intake-stopped',
      message: 'The work on the images stopped midway. No file was lost.',
      hint: 'Try again, with fewer files if it lasts.',
    },
  );
}

/** All of a scan, at its full size. */
export async function jpegInChild(env: Environment, path: string): Promise<Buffer> {
  const output = await askChild(env, ['--jpeg', path]);
  if (typeof output !== 'string') throw failureIn(output);
  return Buffer.from(output, 'base64');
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
  throw failureIn(output);
}

export async function jobInChild<Name extends keyof typeof RESEARCH_JOBS>(
  host: BrowserHost,
  name: Name,
  params: Params<typeof RESEARCH_JOBS, Name>,
): Promise<Result<typeof RESEARCH_JOBS, Name>> {
  const output = await askChild(host.env, ['--job', name], JSON.stringify(params));
  await host.changed('waiting');
  if (!isRecord(output) || !('done' in output)) throw failureIn(output);
  return output.done as Result<typeof RESEARCH_JOBS, Name>;
}

export async function fileForPage(host: BrowserHost, order: PageOrder | FolderAnswer): Promise<Filed> {
  const outcome = await intakeInChild(host.env, order.research, order);
  await host.changed('waiting');
  return outcome;
}
