import { isUtf8 } from 'node:buffer';

const MARKS: [string, RegExp][] = [
  ['utf-8', /^\xef\xbb\xbf/],
  ['utf-16le', /^\xff\xfe/],
  ['utf-16be', /^\xfe\xff/],
];

const CHARSET = /charset\s{0,9}=\s{0,9}["']?\s{0,9}([\w:.-]{1,40})/i;
const IN_MARKUP = /<meta\s[^>]{0,300}>|^<\?xml\s[^>]{0,200}>/gi;

function known(label: string | undefined): string | undefined {
  try {
    return label === undefined ? undefined : new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}

function declaredIn(start: string): string | undefined {
  const tags = start.replace(/<!--.*?(?:-->|$)/gs, '').match(IN_MARKUP) ?? [];
  const label = tags.map((tag) => known(CHARSET.exec(tag.replace('encoding', 'charset'))?.[1])).find(Boolean);
  // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
  return label?.startsWith('utf-16') ? 'utf-8' : label;
}

/** For an older page that names no charset: by the letters in which the three usual ones differ. */
function guessed(text: string): string {
  const inWords = (letters: string): number =>
    text.match(new RegExp(`[a-z][${letters}][a-z\\xe0-\\xfe]|[\\xe0-\\xfe][${letters}]`, 'g'))?.length ?? 0;
  const windows = inWords('\\x9a\\x9c-\\x9f');
  if (inWords('\\xb1\\xb6\\xbb\\xbe') + inWords('\\xb9') / 2 > windows && !/[\x80-\x9f]/.test(text))
    return 'iso-8859-2';
  return windows + inWords('\\xb3\\xec\\xf8') > 0 ? 'windows-1250' : 'windows-1252';
}

/** Text as a browser would read it: by its mark, the server's word, its own word, and else its bytes. */
export function decodePage(bytes: Buffer, contentType = ''): string {
  const start = bytes.toString('latin1', 0, 16_384);
  const named = [known(CHARSET.exec(contentType)?.[1]), declaredIn(start)];
  // Servers often say UTF-8 of every page, also of those that are not.
  const disproved = (name: string): boolean =>
    name === 'utf-8' && !isUtf8(bytes) && !/[\xc2-\xe2][\x80-\xbf]/.test(bytes.toString('latin1'));
  const encoding =
    MARKS.find(([, mark]) => mark.test(start))?.[0] ??
    named.find((name) => name !== undefined && !disproved(name)) ??
    (disproved('utf-8') ? guessed(bytes.toString('latin1')) : 'utf-8');
  // Unless it streams, Node 20 reads windows-1252 as Latin-1.
  return new TextDecoder(encoding).decode(bytes, { stream: true });
}
