import { Option } from '@commander-js/extra-typings';
import { TIERS } from '../../../../../policy/tier.ts';
import { addOwnArchives, ownEntryOf } from '../../../../operations/consent/own-archives.ts';
import { siteCardOf } from '../../../../admission/site-card.ts';
import { typedAddress, typedText } from '../../../../research/input.ts';
import { ownArchiveAt } from '../../../../store/archive-list.ts';
import { limitOption, secondsOption } from '../../amounts.ts';
import type { Define } from '../../command.ts';
import { siteLines } from '../../site-lines.ts';

/** Without the fields that were not given, so that they hide nothing when it is spread. */
function given(fields: object): object | undefined {
  const entries = Object.entries(fields).filter(([, value]) => value !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

const joined = (old: string[] = [], more?: string[]): string[] | undefined =>
  more && [...new Set([...old, ...more])];

export default ((command, run) =>
  command
    .description('add an archive of your own, or add to the rules of one; only the human can loosen them')
    .argument('<host>', 'its host name; the entry covers the names under it too')
    .option('--name <name>', 'what it is called')
    .addOption(new Option('--tier <tier>', 'how far its terms let an agent go').choices(TIERS))
    .option('--browser-only', 'it admits only a browser')
    .option('--pace <seconds>', 'the least gap between two requests', secondsOption)
    .option('--per-hour <n>', 'the most requests an hour', limitOption)
    .option(
      '--forbid <pattern...>',
      'paths closed to everything automatic, as in robots.txt: /census/ /*?page=',
    )
    .option('--images-from <host...>', 'the servers of its images')
    .option('--terms <url>', 'the address of its terms')
    .option('--quote <text>', 'the deciding words of its terms')
    .action((host, options) =>
      run(async (context) => {
        const address = typedAddress(host);
        const requester = context.requester();
        const old = ownArchiveAt(requester.machine, address.host);
        const pace = given({ seconds: options.pace, perHour: options.perHour });
        const terms = given({
          url: options.terms && typedAddress(options.terms).href,
          quote: options.quote && typedText(options.quote, 'quote'),
        });
        const news = given({
          host: address.host,
          name: options.name && typedText(options.name, 'name'),
          tier: options.tier,
          browserOnly: options.browserOnly,
          pace: pace && { ...old?.pace, ...pace },
          forbiddenPaths: joined(old?.forbiddenPaths, options.forbid),
          imagesFrom: joined(
            old?.imagesFrom,
            options.imagesFrom?.map((server) => typedAddress(server).host),
          ),
          terms: terms && { ...old?.terms, ...terms },
        });
        await addOwnArchives(context, [ownEntryOf({ ...old, ...news })]);
        const card = siteCardOf(requester, address);
        return { json: card, lines: siteLines(card) };
      }),
    )) satisfies Define;
