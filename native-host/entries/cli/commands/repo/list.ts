import { profileAt } from '../../../../admission/knowledge.ts';
import { archiveJson, listArchives } from '../../../../research/archives.ts';
import { typedAddress } from '../../../../research/input.ts';
import type { Define } from '../../command.ts';
import { table } from '../../output.ts';

export default ((command, run) =>
  command.description("list the research's archives, each with the tier that holds").action(() =>
    run((context) => {
      const json = listArchives(context.research()).map((archive) => {
        const { tier, browserOnly } = profileAt(context.requester(), typedAddress(archive.url));
        return { ...archiveJson(archive), tier, browserOnly };
      });
      const rows = json.map(({ id, name, tier, browserOnly, url }) => [
        id,
        name,
        browserOnly ? `${tier}, browser only` : tier,
        url,
      ]);
      return {
        json,
        lines: rows.length > 0 ? table(rows) : ['No archives yet. Add one: strom repo add NAME --url URL'],
      };
    }),
  )) satisfies Define;
