import catalogue from '../../../assets/locales/waiting.json';
import { translator } from '../../../protocol/language.ts';
import { visitResearches } from '../../research/visits.ts';
import type { Research } from '../../research/research.ts';
import { countWaits } from '../../research/waits.ts';
import type { Context } from './context.ts';
import type { Output } from './output.ts';
import { systemLanguage } from '../../platform/system-language.ts';

/** A status line is read by the human, also where an agent's client runs it, so it is in their language. */
export async function waitingCount({ machine, env }: Context, only: Research | undefined): Promise<Output> {
  const counts = only ? [countWaits(only)] : (await visitResearches(machine, countWaits)).results;
  const total = counts.reduce((sum, count) => sum + count, 0);
  return { json: { total }, lines: [translator(catalogue, systemLanguage(env))('status', { count: total })] };
}
