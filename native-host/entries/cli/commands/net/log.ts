import type { ActivityEntry } from '../../../../../protocol/views.ts';
import { siteAt } from '../../../../admission/knowledge.ts';
import { typedAddress } from '../../../../research/input.ts';
import { activityOf } from '../../../../store/activity.ts';
import { limitOption } from '../../amounts.ts';
import type { Define } from '../../command.ts';
import { table } from '../../output.ts';

function rowOf({ time, site, way, kind, code, status, url }: ActivityEntry): string[] {
  const outcome = kind === 'refused' ? `refused: ${code}` : `${kind} ${status ?? ''}`;
  // Sweden writes local time in the order of ISO 8601.
  return [new Date(time).toLocaleString('sv'), site, way, outcome, url];
}

export default ((command, run) =>
  command
    .description('list what the agent asked for and what it was refused, the latest first')
    .option('--site <host>', 'only this site')
    .option('--limit <n>', 'how many lines', limitOption, 100)
    .action(({ site, limit }) =>
      run(({ machine }) => {
        const entries = activityOf(
          machine,
          site === undefined ? site : siteAt(machine, typedAddress(site).host),
          limit,
        );
        return {
          json: entries,
          lines: entries.length > 0 ? table(entries.map(rowOf)) : ['No requests so far.'],
        };
      }),
    )) satisfies Define;
