import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import type { Context } from '../cli/context.ts';

/** What one call of a tool works with. */
export interface Call {
  context: Context;
}

export interface Answer {
  /** The same as the command prints with `--json`. */
  json: unknown;
  /** For the agent to read or look at, after the JSON. */
  more?: CallToolResult['content'];
  failed?: boolean;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  /** It changes nothing in the research. */
  readOnly?: true;
  work(input: z.infer<Input>, call: Call): Answer | Promise<Answer>;
}

export const tool = <Input extends z.ZodObject>(definition: Tool<Input>): Tool<Input> => definition;

export const taskId = z.string().describe('The task, such as T1');
/** Models write `40` as readily as `"40"`. */
export const numeral = z.union([z.string(), z.number()]).transform(String);
