import { listConnections } from '../../../../../web/search-connections.ts';
import type { Define } from '../../../command.ts';
import { table } from '../../../output.ts';

export default ((command, run) =>
  command.description("list this computer's search connections, without their keys").action(() =>
    run(({ machine }) => {
      const connections = listConnections(machine);
      const rows = connections.map(({ id, provider, language, region }) => [
        id,
        provider,
        `${language}-${region}`,
      ]);
      const none = 'There is no search connection. To add one: strom web connection add brave|staan';
      return { json: connections, lines: rows.length > 0 ? table(rows) : [none] };
    }),
  )) satisfies Define;
