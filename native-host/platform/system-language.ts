import { languageOf } from '../../protocol/language.ts';
import type { Language } from '../../protocol/language.ts';
import type { Environment } from './environment.ts';

/** The language in which the human reads. Windows names it only through `Intl`. */
export function systemLanguage(env: Environment): Language {
  const named = [env.LC_ALL, env.LC_MESSAGES, env.LANG].find(Boolean);
  return languageOf([named ?? new Intl.DateTimeFormat().resolvedOptions().locale]);
}
