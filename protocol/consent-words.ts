import catalogue from '../assets/locales/consent.json';
import type { Change, Question } from './consent.ts';
import { translator } from './language.ts';
import type { Language } from './language.ts';

export function describeChange({ topic, subject, value }: Change, language: Language): string {
  return translator(catalogue, language)(`change.${topic}`, { subject, value }).trim();
}

/** A question as plain text, for a dialog with two buttons. */
export interface QuestionText {
  title: string;
  paragraphs: string[];
  yes: string;
  no: string;
}

function paragraphsOf(question: Question, language: Language): string[] {
  if (question.kind === 'change') return question.changes.map((change) => describeChange(change, language));
  const t = translator(catalogue, language);
  const { card, proposed } = question;
  const subject = card.name ? `${card.name} (${card.permissionSite})` : card.permissionSite;
  return [
    t(`way.${proposed.way}`, { subject, seconds: card.paceSeconds }),
    ...(proposed.way === 'browser' ? [t(`detail.${proposed.detail}`)] : []),
    card.termsUrl ? t('terms', { value: card.termsUrl }) : t('noTerms'),
    ...(card.quote ? [`“${card.quote}”`] : []),
  ];
}

export function questionText(question: Question, language: Language): QuestionText {
  const t = translator(catalogue, language);
  const paragraphs = [...paragraphsOf(question, language), t('onlyYou')];
  return { title: t('title'), paragraphs, yes: t('yes'), no: t('no') };
}
