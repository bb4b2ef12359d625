import { join } from 'node:path';
import catalogue from '../../../assets/locales/waiting.json';
import { step, tell, USE_CLAUDE } from '../../../policy/advice.ts';
import type { Advice } from '../../../policy/advice.ts';
import { formatNumbers } from '../../../policy/image-number.ts';
import { CLAUDE_IN_CHROME_PAGE } from '../../../protocol/identity.ts';
import { translator } from '../../../protocol/language.ts';
import type { Language } from '../../../protocol/language.ts';
import type {
  UnconfirmedBook,
  WaitingGroup,
  WaitingList,
  WaitingTask,
} from '../../../protocol/waiting-methods.ts';
import { answerCommand, problemText, stateText } from '../../../protocol/waiting-words.ts';
import { adviceText } from '../../install/browser-advice.ts';
import { answersTo } from '../answer-lines.ts';

export function taskLines(task: WaitingTask, language: Language): string[] {
  const t = translator(catalogue, language);
  const { book, saved, unconfirmed, missing, folder, heldBack } = task;
  const lines = [
    book && [`${book.id} ${book.title}`, ...book.facts].join(' · '),
    [stateText(task, language), task.on].filter(Boolean).join(': '),
    saved.length > 0 && `${t('saved')}: ${formatNumbers(saved)}`,
    unconfirmed.length > 0 && `${t('unconfirmed')}: ${formatNumbers(unconfirmed)}`,
    missing.length > 0 && `${t('missing')}: ${formatNumbers(missing)}`,
    task.url,
    folder !== null && `${t('howTo', { number: missing[0] ?? 40 })} ${folder}`,
    ...task.problems.map((problem) => tell`! ${problem.file}: ${problemText(problem, language)}`),
    task.moreProblems > 0 && `! ${t('moreProblems', { count: task.moreProblems })}`,
    heldBack && `! ${t('heldBack', heldBack)}`,
    task.endsWithCheck && t('check.pass'),
    task.kind === 'check' && `${t(task.endsWithCheck ? 'check.else' : 'check.how')} ${answerCommand(task)}`,
  ];
  return lines.filter((line) => typeof line === 'string');
}

function answerLines({ problems, folder, research }: WaitingTask): Advice[] {
  const whole = problems.map((problem) => ({ ...problem, file: join(folder ?? '', problem.file) }));
  return answersTo(whole, { research }).map(({ hint }) => hint);
}

function adviceLines(advice: NonNullable<WaitingGroup['advice']>, language: Language): Advice[] {
  const t = translator(catalogue, language);
  return [
    adviceText(advice, language),
    ...(advice.state === 'extension-missing' ? [`${t('getExtension')}: ${CLAUDE_IN_CHROME_PAGE}`] : []),
    ...(advice.state === 'other-agent' ? [USE_CLAUDE] : []),
  ];
}

function groupLines(group: WaitingGroup, named: boolean, language: Language): Advice[] {
  const t = translator(catalogue, language);
  const heading = [
    group.name ?? t('elsewhere'),
    group.url,
    group.missing > 0 && t('missingImages', { count: group.missing }),
  ];
  return [
    '',
    heading.filter(Boolean).join(' · '),
    ...(group.advice ? adviceLines(group.advice, language).map((line) => tell`  ${line}`) : []),
    ...group.permissionFor.map(
      (host) =>
        tell`  ${t('permission')} ${step('allow.archive', { host, way: group.advice ? 'browser' : 'slow' })}`,
    ),
    ...group.tasks.flatMap((task) => [
      `  ${task.task} ${task.what}${named ? ` (${task.researchName})` : ''}`,
      ...taskLines(task, language).map((line) => `      ${line}`),
      ...answerLines(task).map((line) => tell`      ${line}`),
    ]),
  ];
}

function unconfirmedLines({ research, recordset, title, images }: UnconfirmedBook): Advice[] {
  const regions = [...new Set(images.map(({ region }) => region))];
  return regions.map((region) => {
    const numbers = images.filter((image) => image.region === region).map(({ number }) => number);
    const named = `${recordset}:${formatNumbers(numbers).replaceAll(' ', '')}`;
    return tell`  ${title}: ${step('media.confirm', { images: named, region: region ?? undefined, research })}`;
  });
}

export function waitingLines(list: WaitingList, language: Language): Advice[] {
  const t = translator(catalogue, language);
  return [
    list.total === 0 ? `${t('empty.title')}. ${t('empty.text')}` : t('lead', { count: list.total }),
    ...list.groups.flatMap((group) => groupLines(group, list.researches > 1, language)),
    ...(list.unconfirmed.length > 0 ? ['', `${t('confirm.title')}. ${t('confirm.why')}`] : []),
    ...list.unconfirmed.flatMap(unconfirmedLines),
    ...list.unreadable.map(
      ({ dir, message, hint }) => tell`! ${t('unreadable', { dir })}: ${message} ${hint}`,
    ),
  ];
}
