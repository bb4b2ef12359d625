import type { CommandList } from '../command-list.ts';

export default ((command, { run }) =>
  command.description("serve strom's tools over MCP on stdio").action(() =>
    run(async (_, terminal) => {
      const { serveMcp } = await import('../../mcp/server.ts');
      await serveMcp(terminal, terminal.research);
      return undefined;
    }),
  )) satisfies CommandList;
