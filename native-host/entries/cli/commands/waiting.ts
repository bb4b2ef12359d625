import { whatWaits } from '../../../operations/what-waits.ts';
import type { Define } from '../command.ts';
import { systemLanguage } from '../../../platform/system-language.ts';
import { waitingCount } from '../waiting-count.ts';
import { waitingLines } from '../waiting-lines.ts';

export default ((command, run) =>
  command
    .description('show what waits for the human, by archive; at a terminal, with a menu')
    .option('--all', 'in every research (the default outside one)')
    .option('--no-menu', 'only show it')
    .option('--count', 'only how many tasks wait, for a status line')
    .action(({ all, menu, count }) =>
      run(async (context) => {
        const { machine, env } = context;
        const only = all ? undefined : context.researchIfAny();
        if (count) return waitingCount(context, only);
        const load = (): ReturnType<typeof whatWaits> => whatWaits({ machine, env }, only);
        if (menu && context.presence === 'human' && !context.json) {
          const { waitingMenu } = await import('../waiting-menu.ts');
          await waitingMenu(context, load);
          return undefined;
        }
        const list = await load();
        return {
          json: list,
          lines: waitingLines(list, context.presence === 'agent' ? 'en' : systemLanguage(env)),
        };
      }),
    )) satisfies Define;
