import catalogue from '../../../assets/locales/activity.json';
import { toCsv } from '../../../protocol/csv.ts';
import type { Cell } from '../../../protocol/csv.ts';
import type { ActivityPage } from '../../../protocol/site-methods.ts';
import type { ActivityEntry } from '../../../protocol/views.ts';
import { callHost } from '../base/host.ts';
import { textsOf } from '../base/language.ts';
import { kindOf, reasonOf, wayOf } from '../site/entry-words.ts';

const t = textsOf(catalogue);

const COLUMNS: [string, (entry: ActivityEntry) => Cell][] = [
  [t('column.time'), (entry) => entry.time],
  [t('archive'), (entry) => entry.site],
  [t('column.what'), kindOf],
  [t('column.way'), wayOf],
  [t('column.address'), (entry) => entry.url],
  [t('column.status'), (entry) => entry.status],
  [t('column.reason'), reasonOf],
  [t('column.code'), (entry) => entry.code],
  [t('column.session'), (entry) => entry.session],
];

/** The browser reads the file from the address after the click has returned. */
const URL_LIFE_MS = 60_000;

/** Saves all that is logged of a site, the earliest first, as a server's own log has it. */
export async function exportActivity(site: string): Promise<void> {
  const entries: ActivityEntry[] = [];
  let before: ActivityPage['next'] = null;
  do {
    const page: ActivityPage = await callHost('activity.list', { site, before });
    entries.push(...page.entries);
    before = page.next;
  } while (before);

  const rows = entries.reverse().map((entry) => COLUMNS.map(([, cellOf]) => cellOf(entry)));
  const csv = toCsv([COLUMNS.map(([heading]) => heading), ...rows]);
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([csv], { type: 'text/csv' }));
  link.download = `strom-guard-${site}.csv`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), URL_LIFE_MS);
}
