import { usageError } from '../../../../../protocol/errors.ts';
import { changeSite } from '../../../../operations/consent/site-limits.ts';
import { siteCardOf } from '../../../../admission/site-card.ts';
import { typedAddress } from '../../../../research/input.ts';
import { paceSettingsOf } from '../../../../store/permissions.ts';
import { limitOption, secondsOption } from '../../amounts.ts';
import type { Define } from '../../command.ts';
import { siteLines } from '../../site-lines.ts';

export default ((command, run) =>
  command
    .description("change one site's pace and limits, or lift a refusal")
    .argument('<host>', "the site's host name or any address on it")
    .option('--pace <seconds>', "the gap between two requests; the archive's own still holds", secondsOption)
    .option('--per-hour <n>', 'requests an hour', limitOption)
    .option('--per-session <n>', 'requests in one agent session', limitOption)
    .option('--unblock', 'end a rest, and lift a refusal of our client')
    .option('--forget', 'clear the strictest tier seen for it')
    .action((host, options) =>
      run(async (context) => {
        const address = typedAddress(host);
        if (Object.keys(options).length === 0) {
          throw usageError(
            'Say what to change.',
            'Add --pace, --per-hour, --per-session, --unblock or --forget.',
          );
        }
        const requester = context.requester();
        await changeSite(context, address, { ...options, seconds: options.pace });

        const card = siteCardOf(requester, address);
        const settings = paceSettingsOf(requester.machine, card.site);
        const perSession = settings.site.perSession ?? settings.perSession;
        const lines = [...siteLines(card), `One agent session may make ${perSession} requests.`];
        if (card.paceSeconds > (options.pace ?? Infinity))
          lines.push("The archive's own pace is slower, and holds.");
        return { json: { ...card, perSession }, lines };
      }),
    )) satisfies Define;
