import { removeConnection } from '../../../../../web/search-connections.ts';
import type { Define } from '../../../command.ts';

export default ((command, run) =>
  command
    .description('delete a search connection and its key')
    .argument('<id>', 'its name')
    .action((id) =>
      run(({ machine }) => {
        removeConnection(machine, id);
        return {
          json: { id, removed: true },
          lines: [`Deleted "${id}". The key itself stays valid until you revoke it at the service.`],
        };
      }),
    )) satisfies Define;
