import { Option } from '@commander-js/extra-typings';
import type { Robots } from '../../../../../policy/robots.ts';
import { describeSource } from '../../../../admission/verdict-words.ts';
import { WAYS } from '../../../../../policy/verdict.ts';
import type { Verdict } from '../../../../../policy/verdict.ts';
import { excerpt } from '../../../../../policy/words.ts';
import { judge } from '../../../../admission/learn-robots.ts';
import { readRobots, ROBOTS_MAX_BYTES } from '../../../../admission/robots-file.ts';
import type { Define } from '../../command.ts';
import { readStartOf } from '../../../../platform/given-file.ts';
import { tierWords } from '../../site-lines.ts';

async function robotsIn(file: string | undefined): Promise<Robots | undefined> {
  return file === undefined ? undefined : readRobots(await readStartOf(file, ROBOTS_MAX_BYTES));
}

function linesOf(verdict: Verdict): string[] {
  const { outcome, code, url, way, reason, advice } = verdict;
  return [
    `${outcome} (${code}) on way ${way}: ${excerpt(url, 300)}`,
    `  ${reason}`,
    ...(verdict.site ? [`  Tier: ${tierWords(verdict)}, by ${describeSource(verdict.source)}`] : []),
    ...(verdict.source.quote ? [`  Terms: "${verdict.source.quote}"`] : []),
    ...(advice ? [`  Next: ${advice}`] : []),
  ];
}

export default ((command, run) =>
  command
    .description('say whether the agent may open an address, and why; it counts nothing')
    .argument('<url...>')
    .requiredOption('--check', 'only judge the addresses')
    .addOption(new Option('--way <way>', 'how it would be opened (default: fetch)').choices(WAYS))
    .addOption(new Option('--browser', 'the same as --way browser').conflicts('way'))
    .option('--robots <file>', "judge as if this file were the site's robots.txt, and store nothing")
    .action((urls, options) =>
      run(async (context) => {
        const way = options.way ?? (options.browser ? 'browser' : 'fetch');
        const robots = await robotsIn(options.robots);
        const requester = { ...context.requester(), robots };
        const verdicts: Verdict[] = [];
        for (const url of urls) verdicts.push(await judge(requester, { url, way }));
        return { json: verdicts, jsonLines: true, lines: verdicts.flatMap(linesOf) };
      }),
    )) satisfies Define;
