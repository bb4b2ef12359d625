import catalogue from '../../../assets/locales/activity.json';
import { csvLines, toCsv } from '../../../protocol/csv.ts';
import type { Cell } from '../../../protocol/csv.ts';
import type { LoggedRequest } from '../../../protocol/request-log.ts';
import type { ExportPage } from '../../../protocol/site-methods.ts';
import type { ActivityEntry } from '../../../protocol/views.ts';
import { callHost } from '../base/host.ts';
import { textsOf } from '../base/language.ts';
import { kindOf, reasonOf, wayOf } from '../site/entry-words.ts';
import { answerOf, causeOf, evidenceOf, titleOf } from './request-words.ts';

const t = textsOf(catalogue);

type Entry = ExportPage['entries'][number];

/** A cell that a request and a refusal fill differently. */
const either =
  (ofRequest?: (request: LoggedRequest) => Cell, ofRefusal?: (refusal: ActivityEntry) => Cell) =>
  (entry: Entry): Cell =>
    'code' in entry ? ofRefusal?.(entry) : ofRequest?.(entry);

const COLUMNS: [string, (entry: Entry) => Cell][] = [
  [t('column.time'), ({ time }) => time],
  [t('archive'), ({ site }) => site],
  [t('column.what'), either(evidenceOf, kindOf)],
  [t('column.method'), either(({ method }) => method)],
  [t('column.address'), ({ url }) => url],
  [t('column.status'), either(answerOf)],
  [t('column.cause'), either(causeOf)],
  [t('column.way'), wayOf],
  [t('column.group'), either(({ partOf }) => titleOf(partOf))],
  [t('column.page'), either(({ partOf }) => partOf.url)],
  [t('column.reason'), either(undefined, reasonOf)],
  [t('column.code'), (entry) => ('code' in entry ? entry.code : 'ok')],
  [t('column.session'), ({ session }) => session],
];

/** The browser reads the file from the address after the click has returned. */
const URL_LIFE_MS = 60_000;

/** Saves all that is logged of a site, the earliest first, as a server's own log has it. */
export async function exportActivity(site: string): Promise<void> {
  // The browser keeps blobs on disk when they grow large, which it would not do with text.
  const parts = [new Blob([toCsv([COLUMNS.map(([heading]) => heading)])])];
  let after: ExportPage['next'] = null;
  do {
    const { entries, next }: ExportPage = await callHost('activity.export', { site, after });
    parts.push(new Blob([csvLines(entries.map((entry) => COLUMNS.map(([, cellOf]) => cellOf(entry))))]));
    after = next;
  } while (after);

  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob(parts, { type: 'text/csv' }));
  link.download = `strom-guard-${site}.csv`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), URL_LIFE_MS);
}
