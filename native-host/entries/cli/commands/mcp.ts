import type { Define } from '../command.ts';

export default ((command, run) =>
  command.description("serve strom's tools over MCP on stdio").action(() =>
    run(async () => {
      const { serveMcp } = await import('../../mcp/server.ts');
      await serveMcp((command.optsWithGlobals() as { research?: string }).research);
      return undefined;
    }),
  )) satisfies Define;
