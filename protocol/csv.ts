export type Cell = string | number | null | undefined;

/** A spreadsheet computes a cell that begins with one of these, also after blanks or in full width. */
const FORMULA = /^[\s\p{Cc}\p{Cf}]*[=+\-@＝＋－＠]|^[\t\r\n]/u;

/** Where the list separator is a semicolon, a spreadsheet splits a line there, quotes or no quotes. */
const FORMULA_AFTER_BREAK = /([;\t\r\n])(?=[ "]{0,50}[=+\-@])/g;

function field(cell: Cell): string {
  if (cell === null || cell === undefined) return '';
  if (typeof cell === 'number') return String(cell);
  const text = (FORMULA.test(cell) ? `'${cell}` : cell).replace(FORMULA_AFTER_BREAK, "$1'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Further lines of a file that `toCsv` has begun. */
export function csvLines(rows: readonly (readonly Cell[])[]): string {
  return rows.map((row) => `${row.map(field).join(',')}\r\n`).join('');
}

/** RFC 4180, with the byte order mark by which Excel knows UTF-8. No text in it becomes a formula. */
export function toCsv(rows: readonly (readonly Cell[])[]): string {
  return `\uFEFF${csvLines(rows)}`;
}
