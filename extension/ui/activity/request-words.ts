import catalogue from '../../../assets/locales/activity.json';
import type { LoggedRequest } from '../../../protocol/request-log.ts';
import { textsOf } from '../base/language.ts';
import { kindOf } from '../site/entry-words.ts';

const t = textsOf(catalogue);

/** What a group of requests was for. */
export function titleOf({ kind, images }: Pick<LoggedRequest['partOf'], 'kind' | 'images'>): string {
  return images !== null && (kind === 'save' || kind === 'download')
    ? t(`kind.${kind}.of`, { images })
    : kindOf({ kind });
}

export function causeOf({ cause }: LoggedRequest): string {
  return t(`cause.${cause}`);
}

export function evidenceOf({ evidence }: LoggedRequest): string {
  return t(`evidence.${evidence}`);
}

/** The archive's status, or why there is none. */
export function answerOf({ status, failure }: LoggedRequest): number | string {
  if (failure === null) return status ?? t('answer.none');
  return failure === 'cancelled' || failure === 'time-out' ? t(`answer.${failure}`) : t('answer.failed');
}
