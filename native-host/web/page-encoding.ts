import '@exodus/bytes/encoding.js';
import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';

/** The printable ASCII that the URL standard escapes in a query, and in the fields of a form. */
const IN_QUERY = ` "#'<>`;
const IN_FIELD = ' !"#$%&\'()+,/:;<=>?@[\\]^`{|}~';

/** What a page in this encoding sends its queries in. */
export function sendingEncoding(encoding: string): string {
  return /^utf-/i.test(encoding) ? 'utf-8' : encoding.toLowerCase();
}

/** An address with the letters of its query in a page's encoding. Its path is UTF-8 on every page. */
export function withQueryIn(encoding: string, href: string): string {
  const [, start, query, rest] = /^([^?#]*\?)([^#]*)(.*)$/s.exec(href) ?? [];
  if (query === undefined) return href;
  const letters = query.replace(/[\t\r\n]/g, '');
  return [start, percentEncodeAfterEncoding(sendingEncoding(encoding), letters, IN_QUERY), rest].join('');
}

/** A field's name or value, as its form sends it. */
export function fieldIn(encoding: string, text: string): string {
  return percentEncodeAfterEncoding(
    sendingEncoding(encoding),
    text.replace(/\r?\n/g, '\r\n'),
    IN_FIELD,
    true,
  );
}
