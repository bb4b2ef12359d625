import { Option } from '@commander-js/extra-typings';
import { runHook } from '../../hook/hook.ts';
import type { CommandList } from '../command-list.ts';

export default ((command, { run }) =>
  command
    .description("judge one event of the agent's client, given as JSON on stdin; strom setup installs it")
    .addOption(new Option('--agent <agent>', 'whose event it is').choices(['claude', 'codex'] as const))
    .action(({ agent }) => run((_, { research }) => runHook({ agent, research })))) satisfies CommandList;
