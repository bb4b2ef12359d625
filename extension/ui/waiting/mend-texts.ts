import catalogue from '../../../assets/locales/mending.json';
import { textsOf } from '../base/language.ts';

export const t = textsOf(catalogue);

/** `B0001:41` as people read it. */
export function readable(names: string): string {
  return names.replace(/(B\d+):(\S+)/g, (_, book: string, numbers: string) =>
    t('place', { book, numbers: numbers.replaceAll(',', ', ') }),
  );
}
