import { likelyPositionIn } from '../../policy/address-forms.ts';
import { WEIGHTS } from './probe/controls/control.ts';
import { IN_FRAGMENT } from './probe/controls/words.ts';
import type { Statement } from './probe/reports.ts';

function numberIn(address: string): number | undefined {
  const [fragment = ''] = /#.*/.exec(address) ?? [];
  // Universal Viewer counts from 0, which its form of address allows for.
  const [number, another] = fragment.includes('cv=') ? [] : (fragment.match(IN_FRAGMENT) ?? []);
  return number === undefined || another !== undefined ? likelyPositionIn(address) : Number(number);
}

/** The number in the first of these addresses that has one, such as `#page/40` or `seq=40`. It may be a label. */
export function addressHint(...addresses: string[]): Statement[] {
  const position = addresses.map(numberIn).find((number) => number !== undefined);
  if (position === undefined) return [];
  return [{ book: '', position, label: String(position), weight: WEIGHTS.hint, mayBeLabel: true }];
}
