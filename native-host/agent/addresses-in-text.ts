import { parseAddress } from '../../policy/address.ts';
import { leavesOf } from '../platform/json.ts';

const WHOLE_ADDRESS = /https?:\/\/[^\s"'`<>]+/gi;
const ADDRESS_KEY = /^(?:urls?|uri|href|link|address)$/i;

/** Without the punctuation of the code or sentence around it. */
function trimmed(found: string): string {
  let end = found.length;
  while ('.,;)]}\\'.includes(found.charAt(end - 1))) end--;
  return found.slice(0, end);
}

/** The http(s) addresses that stand in code or a command. */
export function addressesInText(text: string): string[] {
  const found = (text.replaceAll('\\/', '/').match(WHOLE_ADDRESS) ?? []).map(trimmed);
  return [...new Set(found)].filter((each) => parseAddress(each) !== undefined);
}

/** Under a key such as `url`, an address may lack its scheme. */
export function addressesInInput(input: unknown): string[] {
  const found = leavesOf(input).flatMap(([key, text]) =>
    ADDRESS_KEY.test(key) && /[.:]/.test(text) && !text.startsWith('/') ? [text] : addressesInText(text),
  );
  return [...new Set(found)];
}
