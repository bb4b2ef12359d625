import { Option } from '@commander-js/extra-typings';
import { runHook } from '../../hook/hook.ts';
import type { Define } from '../command.ts';

export default ((command, run) =>
  command
    .description("judge one event of the agent's client, given as JSON on stdin; strom setup installs it")
    .addOption(new Option('--agent <agent>', 'whose event it is').choices(['claude', 'codex'] as const))
    .action(({ agent }) =>
      run(() => {
        const { research } = command.optsWithGlobals() as { research?: string };
        return runHook({ agent, research });
      }),
    )) satisfies Define;
