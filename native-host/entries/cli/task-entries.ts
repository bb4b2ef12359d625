import { overWait } from '../../research/answers.ts';
import { parseId } from '../../research/ids.ts';
import { optionalText, typedImages, typedText } from '../../research/input.ts';
import { addQuestion } from '../../research/questions.ts';
import { addSearch, searchJson } from '../../research/searches.ts';
import type { SearchJson } from '../../research/searches.ts';
import { taskInFull, taskJson } from '../../research/task-view.ts';
import type { TaskJson } from '../../research/task-view.ts';
import { addNote, addTask, finishTask, getTask } from '../../research/tasks.ts';
import type { Task } from '../../research/tasks.ts';
import { originOf } from './context.ts';
import type { Context } from './context.ts';

// What is written down about the work, whether it comes by a command or by an MCP tool.

export function enterTask(
  context: Context,
  { what, where, type }: { what: string; where: string[]; type: Task['type'] },
): TaskJson {
  const research = context.research();
  const books = where.map((id) => parseId('B', id));
  const text = typedText(what, 'task');
  // In a run, a request is how the agent puts a question to the human, who is not there.
  const asksHuman = type === 'request' && Boolean(context.env.STROM_TASK);
  const task = asksHuman ? addQuestion(research, text, books) : addTask(research, text, type, books);
  return taskJson(research, task);
}

export function enterNote(
  context: Context,
  typed: { task: string; text: string },
): ReturnType<typeof taskInFull> {
  const research = context.research();
  const { id } = getTask(research, parseId('T', typed.task));
  addNote(research, id, originOf(context), typedText(typed.text, 'note'));
  return taskInFull(research, id);
}

export async function enterResult(
  context: Context,
  typed: { task: string; result?: string | undefined },
): Promise<TaskJson> {
  const research = context.research();
  const id = parseId('T', typed.task);
  const result = optionalText(typed.result, 'result');
  await overWait(research, id, context.confirm, () => finishTask(research, id, result));
  return taskJson(research, getTask(research, id));
}

interface TypedSearch extends Pick<SearchJson, 'query' | 'result'> {
  task?: string | undefined;
  images?: string | undefined;
  note?: string | undefined;
}

export function enterSearch(
  context: Context,
  { query, result, task, images, note }: TypedSearch,
): SearchJson {
  const search = addSearch(context.research(), {
    query: typedText(query, 'query'),
    result,
    task: task === undefined ? null : parseId('T', task),
    ...(images === undefined ? { book: null, numbers: [] } : typedImages(images)),
    note: optionalText(note, 'note'),
  });
  return searchJson(search);
}
