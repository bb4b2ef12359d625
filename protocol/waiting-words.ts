import catalogue from '../assets/locales/waiting.json';
import { step, worded } from '../policy/advice.ts';
import { DEFAULT_DETAIL } from '../policy/detail.ts';
import { translator } from './language.ts';
import type { Language } from './language.ts';
import { REFUSAL_TEXTS } from './refusal-texts.ts';
import type { PermissionAsk, Problem, WaitingTask } from './waiting-methods.ts';

/** Why a file was not taken, in the reader's language. */
export function problemText({ code, reason, values }: Omit<Problem, 'file'>, language: Language): string {
  return Object.hasOwn(REFUSAL_TEXTS, code)
    ? translator(REFUSAL_TEXTS, language)(code as keyof typeof REFUSAL_TEXTS, values)
    : reason;
}

/** "1 of 2 images", or what else the task waits for. */
export function stateText({ kind, numbered, saved, missing }: WaitingTask, language: Language): string {
  const t = translator(catalogue, language);
  if (numbered) return t('progress', { saved: saved.length, count: saved.length + missing.length });
  return t(`kind.${kind}`);
}

export function askCommand({ host, way, detail }: PermissionAsk): string {
  return worded(step('allow.archive', { host, way, detail: detail === DEFAULT_DETAIL ? undefined : detail }));
}

/** The command by which a page check is answered. */
export function answerCommand({ task, research }: WaitingTask): string {
  return worded(step('task.wake', { task, research }, { answer: '"…"' }), 'strom-guard');
}
