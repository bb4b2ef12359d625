/** Reads RFC 4180 as a spreadsheet does, with its own list separator. */
export function readCsv(text, separator = ',') {
  const field = new RegExp(`(?:"((?:[^"]|"")*)")?([^${separator}\r\n]*)(${separator}|\r\n|\r|\n)`, 'gy');
  const rows = [[]];
  for (const [, quoted = '', bare, end] of text.replace(/^\uFEFF/, '').matchAll(field)) {
    rows.at(-1).push(quoted.replaceAll('""', '"') + bare);
    if (end !== separator) rows.push([]);
  }
  return rows.slice(0, -1);
}
