import { isUtf8 } from 'node:buffer';
import { decodeBuffer, getEncoding } from 'encoding-sniffer';
import { StromError } from '../../protocol/errors.ts';

/** Many pages name their encoding later than in the first kilobyte, where HTML asks for it. */
const SNIFFING = { defaultEncoding: 'utf-8', maxBytes: 16_384 };

/** What the sniffer calls the few encodings that browsers refuse to read. */
const UNREADABLE = 'replacement';

export interface Decoded {
  text: string;
  /** What it was read as. */
  encoding: string;
  /** It was taken for UTF-8 and is not, so letters are lost. */
  garbled: boolean;
}

/** By the byte-order mark, else the encoding that is named here, else the one in the text, else as UTF-8. */
export function decodeText(bytes: Buffer, encoding?: string): Decoded {
  const options = { ...SNIFFING, transportLayerEncodingLabel: encoding };
  const found = getEncoding(bytes, options);
  if (found === UNREADABLE) return { text: '', encoding: 'UTF-8', garbled: true };
  return {
    text: decodeBuffer(bytes, options),
    encoding: found,
    garbled: found === 'UTF-8' && !isUtf8(bytes),
  };
}

export function isEncoding(name: string): boolean {
  // The sniffer passes over a name that it does not know.
  const sniffed = (defaultEncoding: string): string =>
    getEncoding(Buffer.alloc(0), { userEncoding: name, defaultEncoding });
  return sniffed('utf-8') === sniffed(UNREADABLE) && sniffed('utf-8') !== UNREADABLE;
}

/** The text of a file that the user gave. */
export function givenText(path: string, bytes: Buffer): string {
  const { text, garbled } = decodeText(bytes);
  if (!garbled) return text;
  const line = text.slice(0, text.indexOf('\ufffd')).split(/\r\n?|\n/).length;
  throw new StromError(
    'unknown-encoding',
    `${path} is not UTF-8 text: line ${line} has a letter in another encoding.`,
    'Save it again as UTF-8: in Excel as "CSV UTF-8", in Notepad with Save as and the encoding UTF-8.',
  );
}
