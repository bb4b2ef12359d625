import catalogue from '../../assets/locales/refusals.json';
import { StromError } from '../../protocol/errors.ts';
import { translator } from '../../protocol/language.ts';
import type { Problem } from '../../protocol/waiting-methods.ts';

export type RefusalCode = keyof typeof catalogue;

const english = translator(catalogue, 'en');

/** Why a file is not taken. With its values, a page can say it again in the reader's language. */
export class Refusal extends StromError {
  readonly values: Problem['values'];

  constructor(code: RefusalCode, values: Problem['values'] = {}) {
    // The last sentence of each text is the next step.
    const text = english(code, values);
    const cut = text.lastIndexOf('. ') + 1;
    super(code, text.slice(0, cut), text.slice(cut + 1));
    this.values = values;
  }

  of(file: string): Problem {
    return { file, code: this.code, reason: `${this.message} ${this.hint}`, values: this.values };
  }
}
