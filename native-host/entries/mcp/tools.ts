import * as z from 'zod';
import type { Step } from '../../../policy/advice.ts';
import { BOOK_TOOLS } from './book-tools.ts';
import { DOWNLOADER_TOOLS } from './downloader-tools.ts';
import { FIND_TOOLS } from './find-tools.ts';
import { IMAGE_TOOLS } from './image-tools.ts';
import { TASK_TOOLS } from './task-tools.ts';
import type { Tool } from './tool.ts';
import { WEB_TOOLS } from './web-tools.ts';

/** All that the agent can call. None of them loosens a rule unless the human, who is asked, agrees. */
export const TOOLS: Tool[] = [
  ...TASK_TOOLS,
  ...FIND_TOOLS,
  ...BOOK_TOOLS,
  ...IMAGE_TOOLS,
  ...DOWNLOADER_TOOLS,
  ...WEB_TOOLS,
];

function takes(tool: Tool, { operation, input, blanks }: Step): boolean {
  const shape: z.ZodRawShape = (tool.input ?? tool.operation.input).shape;
  const fits = (name: string): boolean =>
    shape[name]
      ? name in blanks || z.safeParse(shape[name], input[name]).success
      : (input[name] ?? blanks[name]) === undefined;
  return tool.operation.name === operation && Object.keys({ ...shape, ...input, ...blanks }).every(fits);
}

/** The tool that takes this step, if the agent has one with all of its fields. */
export function toolFor(step: Step): string | undefined {
  return TOOLS.find((tool) => takes(tool, step))?.name;
}
