import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { onTestFinished } from 'vitest';
import { STROM } from './computer.ts';

/** The official client on `strom mcp`, for one test. `call` gives the JSON, and what follows it as `more`. */
export async function mcpClient(computer, env = {}) {
  const client = new Client({ name: 'test', version: '1' });
  const server = { command: process.execPath, args: [STROM, 'mcp'], cwd: computer.cwd };
  await client.connect(new StdioClientTransport({ ...server, env: { ...computer.env, ...env } }));
  onTestFinished(() => client.close());
  return Object.assign(client, {
    async call(name, input, options = undefined) {
      const { content, isError } = await client.callTool({ name, arguments: input }, undefined, options);
      return { json: JSON.parse(content[0].text), more: content.slice(1), isError };
    },
  });
}
