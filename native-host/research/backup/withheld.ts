import type { Advice } from '../../../policy/advice.ts';

/** Something of the old computer's that a restore leaves for the human to give again. */
export interface Withheld {
  kind: 'permission' | 'allowed' | 'archive' | 'limit' | 'setting' | 'web';
  /** The site, setting or folder. */
  subject: string;
  message: string;
  hint: Advice;
}
