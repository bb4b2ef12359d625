import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type * as z from 'zod';
import type { Operation } from '../../operations/operation.ts';
import type { Caller } from '../../research/caller.ts';

export interface ToolAnswer {
  /** The same as the command prints with `--json`. */
  json: unknown;
  /** For the agent to read or look at, after the JSON. */
  more?: CallToolResult['content'];
  failed?: boolean;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject, Result = unknown> {
  name: string;
  operation: Operation<Input, Result>;
  /** The words of the command that does the same, by which the guide and a refusal name it. */
  command: string;
  description: string;
  /** Where the agent may give less than the operation takes. */
  input?: z.ZodObject;
  /** The most that a call can do to the research: `changes` may overwrite or remove what is there. */
  effect: 'reads' | 'adds' | 'changes';
  /** It may send a request to an archive or another site. */
  online?: true;
  /** Default: the result as JSON. */
  answer?(result: Result, input: z.output<Input>, caller: Caller): ToolAnswer | Promise<ToolAnswer>;
}

export function tool<Input extends z.ZodObject, Result>(
  definition: Tool<Input, Result>,
): Tool<Input, Result> {
  return definition;
}
