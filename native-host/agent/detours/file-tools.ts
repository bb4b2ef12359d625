import { existsSync, readFileSync } from 'node:fs';
import { step, tell } from '../../../policy/advice.ts';
import { leavesOf } from '../../platform/json.ts';
import { refuse } from '../answer.ts';
import type { Answer } from '../answer.ts';
import type { AgentEvent } from '../event.ts';
import { isOwnFile, OWN_FILE, pathOf } from './own-files.ts';

const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): *(.+)$/gm;
const CLIENT_SETTINGS = /[/\\](?:\.claude[/\\]settings(?:\.local)?|\.codex[/\\]hooks)\.json$/;
const OUR_HOOK = /strom(?:-guard|\.js)?(?:\.cmd)?\\?["' ]/g;

const HOOK_REMOVED = {
  code: 'own-files',
  message: "This change would switch strom's hook off.",
  hint: tell`Only the human removes it, with: ${step('setup.change', { remove: true })}`,
};

/** The agent may edit its client's settings, as long as the hook stays. */
function removesHook(path: string, isWhole: boolean, textsUnder: (key: RegExp) => string): boolean {
  if (!CLIENT_SETTINGS.test(path)) return false;
  const before = isWhole && existsSync(path) ? readFileSync(path, 'utf8') : textsUnder(/^old_string$/);
  const after = textsUnder(/^(?:content|new_string)$/);
  const hooks = (text: string): number => text.match(OUR_HOOK)?.length ?? 0;
  return /"disableAllHooks"\s*:\s*true/.test(after) || hooks(after) < hooks(before);
}

export function beforeFileTool({ tool, input, cwd }: AgentEvent): Answer | undefined {
  const leaves = leavesOf(input);
  const textsUnder = (key: RegExp): string =>
    leaves.flatMap(([name, text]) => (key.test(name) ? [text] : [])).join('\n');
  const named =
    tool === 'apply_patch'
      ? [...textsUnder(/^/).matchAll(PATCHED_FILE)].map((found) => found[1] ?? '')
      : [textsUnder(/^(?:file|notebook)_path$/)];
  const paths = named.filter(Boolean).map((path) => pathOf(path.trim(), cwd));
  if (paths.some(isOwnFile)) return refuse(OWN_FILE);
  // What a patch leaves of a file is not worked out, so it counts as leaving nothing.
  const isWhole = tool === 'apply_patch' || 'content' in input;
  return paths.some((path) => removesHook(path, isWhole, textsUnder)) ? refuse(HOOK_REMOVED) : undefined;
}
