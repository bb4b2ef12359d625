/** The bytes A1 to CF of ANSEL (Z39.47), with the few that GEDCOM and MARC 21 add. */
const LETTERS = 'ŁØĐÞÆŒʹ·♭®±ƠƯʼ\ufffdʻłøđþæœʺı£ð\ufffdơư□■°ℓ℗©♯¿¡ß€\ufffd\ufffd\ufffd\ufffdeoß';
/** E0 to FE are accents, and stand before their letter. */
const ACCENTS =
  '\u0309\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030c\u030a\ufe20\ufe21\u0315\u030b\u0310' +
  '\u0327\u0328\u0323\u0324\u0325\u0333\u0332\u0326\u031c\u032e\ufe22\ufe23\u0338\ufffd\u0313';

function characterOf(byte: string): string {
  const code = byte.charCodeAt(0);
  return (code >= 0xe0 ? ACCENTS[code - 0xe0] : LETTERS[code - 0xa1]) ?? '\ufffd';
}

/** GEDCOM's own old encoding, which browsers and iconv do not know. */
export function decodeAnsel(bytes: Buffer): string {
  return (
    bytes
      .toString('latin1')
      // A long value may be cut between an accent and its letter.
      .replace(/([\xe0-\xfe]{1,4})((?:[\r\n]{1,2}\d+ CONC )?[^\r\n\xe0-\xfe])/g, '$2$1')
      .replace(/[\x80-\xff]/g, characterOf)
      .normalize()
  );
}
