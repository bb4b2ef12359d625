import { resolve } from 'node:path';
import { Option } from '@commander-js/extra-typings';
import { covers } from '../../../../policy/address.ts';
import { step, tell } from '../../../../policy/advice.ts';
import type { Advice } from '../../../../policy/advice.ts';
import type { Robots } from '../../../../policy/robots.ts';
import { WAYS } from '../../../../policy/verdict.ts';
import type { Verdict } from '../../../../policy/verdict.ts';
import { excerpt } from '../../../../policy/words.ts';
import { StromError } from '../../../../protocol/errors.ts';
import type { LoggedRequest } from '../../../../protocol/request-log.ts';
import type { ActivityEntry } from '../../../../protocol/views.ts';
import { hasWords, isName } from '../../../admission/archive-search.ts';
import { siteAt } from '../../../admission/knowledge.ts';
import { readRobots, ROBOTS_MAX_BYTES } from '../../../admission/robots-file.ts';
import { describeSource } from '../../../admission/verdict-words.ts';
import { readStartOf } from '../../../platform/given-file.ts';
import type { Caller } from '../../../research/caller.ts';
import { typedAddress } from '../../../research/input.ts';
import { activityOf, sitesWithActivity } from '../../../store/activity.ts';
import { archiveListOf } from '../../../store/archive-list.ts';
import { loggedRequests } from '../../../store/logged-requests.ts';
import type { Machine } from '../../../store/machine.ts';
import type { CommandList } from '../command-list.ts';
import { limitOption } from '../option-parsers.ts';
import { tierWords } from '../site-lines.ts';
import { table } from '../table.ts';

/** Sweden writes local time in the order of ISO 8601. */
const shownTime = (time: string): string => new Date(time).toLocaleString('sv');

function logRow({ time, site, way, kind, code, status, url }: ActivityEntry): string[] {
  const outcome = kind === 'refused' ? `refused: ${code}` : `${kind} ${status ?? ''}`;
  return [shownTime(time), site, way, outcome, url];
}

const EVIDENCE_WORDS = { seen: '', reported: ' (by its word)', unseen: ' (not seen leaving)' };

function requestRow({ time, cause, evidence, status, failure, method, url }: LoggedRequest): string[] {
  const outcome = status ?? (failure === null ? 'no answer seen' : `failed: ${failure}`);
  return [shownTime(time), cause + EVIDENCE_WORDS[evidence], String(outcome), method, url];
}

function listing<Entry>(
  entries: Entry[],
  rowOf: (entry: Entry) => string[],
): { json: Entry[]; lines: string[] } {
  return { json: entries, lines: entries.length > 0 ? table(entries.map(rowOf)) : ['No requests so far.'] };
}

/** The sites under a domain, or those that have these words in their name. */
function sitesMeant(machine: Machine, typed: string): string[] {
  const active = sitesWithActivity(machine).map(({ site }) => ({ host: site, name: null }));
  const domain = isName(typed) ? undefined : typedAddress(typed).host;
  const hosts = [...archiveListOf(machine).all(), ...active]
    .filter((each) => (domain === undefined ? hasWords(each, typed) : covers(domain, each.host)))
    .map(({ host }) => host)
    .concat(domain ?? []);
  if (hosts.length > 0) return [...new Set(hosts.map((host) => siteAt(machine, host)))];
  const hint = tell`Give its address instead, or look through them all: ${step('archives.list')}`;
  throw new StromError('not-found', `No archive has "${excerpt(typed, 80)}" in its name.`, hint);
}

async function robotsIn({ cwd }: Caller, file: string | undefined): Promise<Robots | undefined> {
  return file === undefined ? undefined : readRobots(await readStartOf(resolve(cwd, file), ROBOTS_MAX_BYTES));
}

function verdictLines(verdict: Verdict): Advice[] {
  const { outcome, code, url, way, reason, advice } = verdict;
  return [
    `${outcome} (${code}) on way ${way}: ${excerpt(url, 300)}`,
    `  ${reason}`,
    ...(verdict.site ? [`  Tier: ${tierWords(verdict)}, by ${describeSource(verdict.source)}`] : []),
    ...(verdict.source.quote ? [`  Terms: "${verdict.source.quote}"`] : []),
    ...(advice ? [tell`  Next: ${advice}`] : []),
  ];
}

export default ((net, { run, offer }) => {
  net.description("check an address against the rules, and see the agent's requests");

  net
    .command('log')
    .description('list what the agent asked for and what it was refused, the latest first')
    .option('--requests', 'list every request that left instead, with redirects, tiles and robots.txt')
    .option('--site <host>', 'only this site with the hosts under it, or the archives of this name')
    .option('--limit <n>', 'how many lines', limitOption, 100)
    .action(({ requests, site: typed, limit }) =>
      run(({ machine }) => {
        const sites = typed === undefined ? [typed] : sitesMeant(machine, typed);
        const latestOf = <Entry extends { time: string }>(entries: Entry[]): Entry[] =>
          entries.sort((one, other) => Date.parse(other.time) - Date.parse(one.time)).slice(0, limit);
        if (!requests)
          return listing(latestOf(sites.flatMap((site) => activityOf(machine, site, limit))), logRow);
        const latest = { direction: 'back', from: null, limit } as const;
        const logged = sites.flatMap((site) =>
          loggedRequests(machine, site === undefined ? site : { site }, latest),
        );
        return listing(latestOf(logged.map(({ entry }) => entry)), requestRow);
      }),
    );

  const web = net
    .command('web')
    .description('say whether the agent may open an address, and why; it counts nothing')
    .argument('<url...>')
    .requiredOption('--check', 'only judge the addresses')
    .addOption(new Option('--way <way>', 'how it would be opened (default: fetch)').choices(WAYS))
    .addOption(new Option('--browser', 'the same as --way browser').conflicts('way'))
    .option('--robots <file>', "judge as if this file were the site's robots.txt, and store nothing");
  const check = offer(web, () => import('../../../operations/archives/check-address.ts'), { check: true });
  web.action((urls, options) =>
    run(async (caller) => {
      const way = options.way ?? (options.browser ? 'browser' : 'fetch');
      const robots = await robotsIn(caller, options.robots);
      const asIf = { ...caller, requester: () => ({ ...caller.requester(), robots }) };
      const verdicts: Verdict[] = [];
      for (const url of urls) verdicts.push(await check(asIf, { url, way }));
      return { json: verdicts, jsonLines: true, lines: verdicts.flatMap(verdictLines) };
    }),
  );
}) satisfies CommandList;
