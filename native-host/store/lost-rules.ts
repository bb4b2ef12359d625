import { step, tell } from '../../policy/advice.ts';
import { StromError, systemCode } from '../../protocol/errors.ts';

export const RESTORE_RULES = step('doctor', { restoreRules: true });
export const FRESH_RULES = step('doctor', { freshRules: true });
export const MEND_STORE = tell`The human can put back the last copy of the rules: ${RESTORE_RULES}`;

export function rulesLost(
  file: string,
  what: 'is gone' | 'is empty' | 'is another one' | 'is an older one',
): StromError {
  const message = `The database of this computer's rules, ${file}, ${what}. No archive is asked until the rules are back.`;
  return new StromError('rules-lost', message, MEND_STORE);
}

/** Whether this failure to use the computer's store is one that a copy of the rules mends. */
export function isLoss(error: unknown): boolean {
  return ['rules-lost', 'store-damaged', 'store-foreign'].includes(systemCode(error) ?? '');
}
