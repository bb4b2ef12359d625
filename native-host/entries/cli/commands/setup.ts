import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { excerpt } from '../../../../policy/words.ts';
import { usageError } from '../../../../protocol/errors.ts';
import { checkLines } from '../../../install/check-lines.ts';
import { setUp } from '../../../install/set-up.ts';
import type { Wishes } from '../../../install/set-up.ts';
import { thisInstallation } from '../../../install/this-installation.ts';
import {
  awaitConnection,
  copyToClipboard,
  isConnected,
  loadingSteps,
  RELOAD_STEP,
} from '../../../install/walk-through.ts';
import type { Define } from '../command.ts';
import type { Context } from '../context.ts';
import { print } from '../output.ts';
import type { Output } from '../output.ts';

function typedProfile(typed: string): string {
  const dir = resolve(typed);
  if (typed.trim() !== '' && statSync(dir, { throwIfNoEntry: false })?.isDirectory() !== false) return dir;
  throw usageError(
    `"${excerpt(typed)}" is not a folder.`,
    'Give the folder that the browser gets as --user-data-dir.',
  );
}

async function admitExtension(context: Context, id: string): Promise<void> {
  if (!/^[a-p]{32}$/.test(id))
    throw usageError(
      `"${excerpt(id, 40)}" is no extension id.`,
      'Copy its 32 letters from chrome://extensions.',
    );
  if (thisInstallation(context.env).record.extensionIds.includes(id)) return;
  // An extension that may start the host can answer for the human.
  await context.confirm([{ topic: 'setting', subject: 'setup --extension-id', value: id }]);
}

async function remove(context: Context, profile: string | undefined): Promise<Output> {
  const installation = thisInstallation(context.env);
  const { home } = installation.places;
  await context.confirm([{ topic: 'removeSetup', subject: home, value: '' }]);
  if (profile !== undefined) installation.record.profiles.push(profile);
  const steps = installation.remove();
  const removed = steps.every((step) => step.ok);
  const closing = removed
    ? [
        `Your researches are untouched, and your permissions stay in ${home}.`,
        'What is left to you: remove strom-guard in chrome://extensions, and run: npm uninstall -g strom-guard',
      ]
    : ['Mend what is marked, then run again: strom setup --remove'];
  return {
    json: { removed, steps },
    lines: [...checkLines(steps), '', ...closing],
    exitCode: removed ? 0 : 1,
  };
}

async function install(context: Context, wishes: Wishes, mayWait: boolean): Promise<Output> {
  const { machine } = context;
  const installation = thisInstallation(context.env);
  const { system, places } = installation;
  const { extension, registered, notes, steps } = setUp(machine, installation, wishes);
  const complete = steps.every((step) => step.ok);
  const lines = [...checkLines(steps), ...notes.map((note) => `note  ${note}`), ''];

  let connected = await isConnected(machine);
  if (extension === 'updated') lines.push(`The extension has changed. ${RELOAD_STEP}`);
  else if (registered && !connected) lines.push(...loadingSteps(installation));

  if (registered && !connected && mayWait && context.presence === 'human' && !context.json) {
    if (copyToClipboard(system, places.extensionDir)) lines.push('     (It is on your clipboard.)');
    lines.push(
      '',
      'Waiting for the extension. If it is loaded already, start the browser. Ctrl+C stops waiting.',
    );
    print({ json: null, lines: lines.splice(0) }, false);
    connected = await awaitConnection(machine);
  }

  const next = !complete
    ? 'Mend what is marked, then run again: strom setup'
    : connected
      ? 'The extension is connected. Start a research: strom init "<your family>"'
      : 'Once the extension is loaded, check with: strom doctor';
  return {
    json: { extensionDir: places.extensionDir, extension, connected, steps, notes },
    lines: [...lines, next],
    exitCode: complete ? 0 : 1,
  };
}

export default ((command, run) =>
  command
    .description('connect strom to your browser and your agent')
    .option('--profile <dir>', 'register only with this user-data folder of a browser')
    .option('--extension-id <id>', 'also serve the extension under this id, as from a store')
    .option('--no-agent', "leave the agents' settings alone")
    .option('--no-wait', 'do not wait for the extension')
    .option('--remove', 'undo the set-up; researches and permissions stay')
    .action(({ extensionId, ...options }) =>
      run(async (context) => {
        const profile = options.profile === undefined ? undefined : typedProfile(options.profile);
        if (options.remove) return remove(context, profile);
        if (extensionId !== undefined) await admitExtension(context, extensionId);
        return install(context, { profile, extensionId, agents: options.agent }, options.wait);
      }),
    )) satisfies Define;
