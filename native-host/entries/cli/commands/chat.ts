import { step, tell } from '../../../../policy/advice.ts';
import { wordedHere } from '../../../platform/our-name.ts';
import { StromError } from '../../../../protocol/errors.ts';
import { formatId, parseId } from '../../../research/ids.ts';
import { optionalText } from '../../../research/input.ts';
import { getTask } from '../../../research/tasks.ts';
import { refuseAgents } from '../../../run/agent-launch.ts';
import { chat } from '../../../run/chat.ts';
import type { CommandList } from '../command-list.ts';

export default ((command, { run }) =>
  command
    .description('talk with the agent about this research')
    .argument('[message]', 'your first words')
    .option('--task <task>', 'begin with this task')
    .action((message, options) =>
      run(async (caller, { say }) => {
        refuseAgents(caller.env);
        const research = caller.research();
        const task =
          options.task === undefined
            ? undefined
            : formatId('T', getTask(research, parseId('T', options.task)).id);
        if (caller.presence !== 'human')
          throw new StromError(
            'needs-human',
            'A chat needs a person at a terminal.',
            tell`For unattended work: ${step('run')}`,
          );
        const words = [
          task &&
            wordedHere(
              tell`Let us talk about task ${task}; see: ${step('task.show', { task })}.`,
              caller.env,
            ),
          optionalText(message, 'message'),
        ];
        const opening = words.filter(Boolean).join(' ') || undefined;
        const code = await chat({ ...caller, progress: say }, opening);
        return { json: { agentExitCode: code }, lines: [], exitCode: code === 0 ? 0 : 1 };
      }),
    )) satisfies CommandList;
