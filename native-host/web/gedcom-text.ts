import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { decodeText, isEncoding } from '../platform/text.ts';
import type { Decoded } from '../platform/text.ts';
import { decodeAnsel } from './ansel.ts';

/** The header's `CHAR`, and the number of a code page that some programs put below it. */
const DECLARED = /^[ \t]*1[ \t]+CHAR(?:ACTER)?[ \t]+(.{1,40})(?:[\r\n]+[ \t]*2 VERS \D{0,40}(\d{3,4})\b)?/im;
const HEADER_BYTES = 65_536;
const DOS = /^cp(?:437|850|852)$/i;

/** These name the code page of the writer's computer, whichever that was: the western one, and the central European. */
const BY_COUNTRY: [RegExp, string, string][] = [
  [/^(?:ansi|(?:ibm[ _])?windows)$/, 'windows-1252', 'windows-1250'],
  [/^(?:ibm(?:[ -]?pc| dos)?|(?:ms-?)?dos)$/, 'cp437', 'cp852'],
];

interface GedcomText extends Decoded {
  /** Another encoding that the file's header may mean. */
  rival?: string;
}

export function isGedcomEncoding(name: string): boolean {
  return /^ansel$/i.test(name) || DOS.test(name) || isEncoding(name);
}

function decoded(bytes: Buffer, encoding: string): Decoded {
  if (DOS.test(encoding)) return { text: iconv.decode(bytes, encoding), encoding, garbled: false };
  if (!/^ansel$/i.test(encoding)) return decodeText(bytes, encoding);
  const text = decodeAnsel(bytes);
  return { text, encoding, garbled: text.includes('\ufffd') };
}

/**
 * By the encoding that the user has `named`, else by the file's header. The server's word counts only where
 * that leaves the question open, since a server says the same of all its files.
 */
export function gedcomText(bytes: Buffer, named: string | undefined, served: string | undefined): GedcomText {
  const zero = bytes.subarray(0, 4).indexOf(0);
  if (zero >= 0) return decodeText(bytes, zero % 2 === 0 ? 'utf-16be' : 'utf-16le');
  if (named !== undefined) return decoded(bytes, named);
  // An editor that saves a file again leaves its header as it was, and no old code page passes for UTF-8.
  if (isUtf8(bytes)) return decodeText(bytes, 'utf-8');

  const [, written = '', page = ''] = DECLARED.exec(bytes.toString('latin1', 0, HEADER_BYTES)) ?? [];
  const declared = written.trim().toLowerCase();
  const stated = [`cp${page}`, declared].find(
    (name) => !/ascii|unicode|utf-?16/.test(name) && isGedcomEncoding(name),
  );
  if (stated) return decoded(bytes, stated);
  const [, usual, rival] = BY_COUNTRY.find(([names]) => names.test(declared)) ?? [];
  if (served && isEncoding(served) && !/^utf|8859-1$|ascii/i.test(served)) return decoded(bytes, served);
  return usual ? { ...decoded(bytes, usual), rival } : decodeText(bytes, 'utf-8');
}
