import catalogue from '../../assets/locales/saving.json';
import { TabCalls } from '../platform/tab-calls.ts';
import { textsOf } from '../ui/base/language.ts';

const t = textsOf(catalogue);

/** These call the human to a tab that a save needs, and that the browser does not draw. */
export const paintCalls = new TabCalls('unpainted');

export function callToPaint(tabId: number, site: string): Promise<void> {
  return paintCalls.raise(tabId, { title: t('unpainted.title'), message: t('unpainted.message', { site }) });
}
