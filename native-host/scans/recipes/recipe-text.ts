import { getNodeValue, parseTree, printParseErrorCode } from 'jsonc-parser';
import type { Node, ParseError } from 'jsonc-parser';
import type * as z from 'zod';
import { step, tell } from '../../../policy/advice.ts';
import { excerpt } from '../../../policy/words.ts';
import { StromError } from '../../../protocol/errors.ts';
import { isRecord } from '../../platform/json.ts';
import { keysUnder, recipeSchema } from './recipe.ts';
import type { Recipe } from './recipe.ts';

export const MAX_RECIPE_BYTES = 32 * 1024;
const DEEPEST = 8;

const EXAMPLE = {
  id: 'my-archive',
  images: {
    at: 'archive.example/book/*',
    each: 'ul.scans li',
    address: { select: 'a', attribute: 'href' },
    position: '.number',
    count: { select: 'h2', after: 'Scans' },
    facts: { title: 'h1' },
  },
};

export function badRecipe(name: string, cause: string): StromError {
  return new StromError(
    'bad-recipe',
    `${name} is no recipe: ${excerpt(cause, 900)}.`,
    tell`A recipe looks like ${JSON.stringify(EXAMPLE)}. All its keys: ${step('help', { command: ['downloader', 'add'] })}`,
  );
}

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split(/\r\n?|\n/).length;

/** JSON lets the later of two keys win, where whoever wrote them may have meant either. */
function flawIn(text: string, node: Node, depth = 0): string | undefined {
  if (depth > 2 * DEEPEST) return 'it is nested too deeply';
  const keys = new Set<unknown>();
  for (const child of node.children ?? []) {
    const key: unknown = child.type === 'property' ? child.children?.[0]?.value : child;
    if (keys.has(key)) return `"${String(key)}" comes a second time in line ${lineAt(text, child.offset)}`;
    keys.add(key);
    const flaw = flawIn(text, child, depth + 1);
    if (flaw !== undefined) return flaw;
  }
  return undefined;
}

/** A program writes `null` for a key that it leaves out. */
function withoutNulls(value: unknown): unknown {
  if (!isRecord(value)) return value;
  const given = Object.entries(value).filter(([, each]) => each !== null);
  return Object.fromEntries(given.map(([key, each]) => [key, withoutNulls(each)]));
}

function wordsFor(issue: z.core.$ZodIssue): string {
  const name = issue.path.length === 0 ? 'it' : `"${issue.path.join('.')}"`;
  if (issue.code === 'unrecognized_keys')
    return `${name} has no key "${issue.keys.join('", "')}", only ${keysUnder(issue.path).join(', ')}`;
  if (issue.code === 'invalid_type' && issue.input === undefined) return `${name} is missing`;
  return /^(?:must|needs) /.test(issue.message) ? `${name} ${issue.message}` : `${name}: ${issue.message}`;
}

/** Such a file is written by hand, so it may have comments and last commas. `name` is what a message calls it. */
export function recipeIn(given: string, name: string): Recipe {
  if (Buffer.byteLength(given) > MAX_RECIPE_BYTES)
    throw badRecipe(name, `it is larger than ${MAX_RECIPE_BYTES / 1024} KB`);
  // Pages compose their accents, and a Mac's editor may not.
  const text = given.normalize();
  if (text.split(/[[{]/).length > 1000) throw badRecipe(name, 'it is nested too deeply');
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error)
    throw badRecipe(
      name,
      `it is not JSON (${printParseErrorCode(error.error)} in line ${lineAt(text, error.offset)})`,
    );
  if (tree?.type !== 'object') throw badRecipe(name, 'it must be one { } object');
  const flaw = flawIn(text, tree);
  if (flaw !== undefined) throw badRecipe(name, flaw);
  const parsed = recipeSchema.safeParse(withoutNulls(getNodeValue(tree)), { reportInput: true });
  if (parsed.success) return parsed.data;
  throw badRecipe(name, parsed.error.issues.map(wordsFor).join('; '));
}
