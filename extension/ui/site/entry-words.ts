import catalogue from '../../../assets/locales/activity.json';
import type { ActivityEntry } from '../../../protocol/views.ts';
import { textsOf } from '../base/language.ts';

const t = textsOf(catalogue);

function isKey(key: string): key is keyof typeof catalogue {
  return Object.hasOwn(catalogue, key);
}

/** A newer host may know more words than we do. Those are shown as they come. */
function wordsFor(key: string, otherwise: string): string {
  return isKey(key) ? t(key) : otherwise;
}

export function reasonOf({ kind, code }: ActivityEntry): string {
  return kind === 'refused' ? wordsFor(`reason.${code}`, code) : '';
}

export function kindOf({ kind }: Pick<ActivityEntry, 'kind'>): string {
  return wordsFor(`kind.${kind}`, kind);
}

export function wayOf({ way }: Pick<ActivityEntry, 'way'>): string {
  return wordsFor(`by.${way}`, way);
}
