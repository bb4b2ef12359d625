import { parse } from 'csv-parse/sync';
import { parseAddress } from '../../../policy/address.ts';
import { compareNumbers, imageNumber } from '../../../policy/image-number.ts';
import { excerpt } from '../../../policy/words.ts';
import { StromError } from '../../../protocol/errors.ts';

const FORM = 'Write one image a line, its number and then its address: 40 https://archive.example/40.jpg';

const NUMBER_COLUMN = /^(?:image|number|n[or]?\.?|bild|nummer|sn[ií]mek|[cč][ií]slo)$/i;
const LONGEST_LINE = 4000;
const QUOTED_CELL = /(?<=^|[,;\t])"(?:[^"]|""){0,4000}"(?=[,;\t]|$)/gm;

interface Line {
  place: number;
  number: string | undefined;
  url: string;
}

function badList(message: string): StromError {
  return new StromError('bad-source', message, FORM);
}

/** `40 https://…`, also as a spreadsheet saves it: with a comma, semicolon or tab, quotes, or the number last. */
function lineOf(text: string, place: number): Line | undefined {
  // After a file's extension, a comma or semicolon starts the next cell.
  const spaced = text.replace(/(\.(?:jpe?g|png|tiff?|json))[,;](?=\w*$)/i, '$1 ');
  const [, before = '', url, after = ''] =
    /^(.*?)(https?:\/\/[^\s"]+)(.*)$/is.exec(text.includes('"') ? text : spaced) ?? [];
  if (url === undefined) return undefined;
  const cell = (part: string): string =>
    part
      .replace(/[\s,;:|"']+/g, ' ')
      .trim()
      .replace(/\.0*$/, '');
  const label = cell(before) || cell(after);
  const number = imageNumber(label);
  if (label !== '' && number === undefined)
    throw badList(`Line ${place} of the list has "${excerpt(label, 40)}" where an image's number belongs.`);
  // Unquoted, the separators of empty cells cling to the address.
  const bare = text.includes(`"${url}"`) ? url : url.replace(/[,;]{1,50}$/, '');
  if (!parseAddress(bare)) throw badList(`Line ${place} of the list has no whole address.`);
  return { place, number, url: bare };
}

/** None, if the row is no CSV. */
function cellsOf(row: string, delimiter: string): string[] {
  return parse(row, { delimiter, relax_quotes: true, trim: true, skip_records_with_error: true })[0] ?? [];
}

function headerOf(row: string): { delimiter: string; names: string[] } {
  const delimiter = /[;\t]/.exec(row)?.[0] ?? ',';
  return { delimiter, names: cellsOf(row, delimiter) };
}

/** Under a header the line is a table's row: its address and its number are cells, and others may follow. */
function asLine(text: string, { delimiter, names }: ReturnType<typeof headerOf>): string {
  if (names.length < 2 || !text.includes('://')) return text;
  const cells = cellsOf(text, delimiter);
  const urls = cells.filter((cell) => /^https?:\/\//i.test(cell));
  if (names.length !== cells.length || urls.length !== 1) return text;
  const others = cells.filter((cell) => cell !== urls[0]);
  const named =
    others.length > 1
      ? cells.filter((cell, at) => cell !== urls[0] && NUMBER_COLUMN.test(names[at] ?? ''))
      : [];
  return `${(named.length > 0 ? named : others).join(' ')} "${urls.join('')}"`;
}

/** Each with the line on which it starts. A spreadsheet's quoted cell, such as a note, may hold line breaks. */
function* rowsOf(text: string): Generator<[row: string, place: number]> {
  const joined = text
    .replace(/\r\n?/g, '\n')
    .replace(QUOTED_CELL, (cell) => (cell.includes('://') ? cell : cell.replaceAll('\n', '\v')));
  let place = 1;
  for (const row of joined.split('\n')) {
    yield [row, place];
    place += row.split('\v').length;
  }
}

function linesOf(text: string): Line[] {
  const lines: Line[] = [];
  let header = headerOf('');
  for (const [raw, place] of rowsOf(text)) {
    if (raw.length > LONGEST_LINE)
      throw badList(`Line ${place} of the list is longer than ${LONGEST_LINE} characters.`);
    if (/^[\s,;"]*(?:#(?![A-Z/]{3})|```|$)/.test(raw)) continue;
    const line = lineOf(asLine(raw, header), place);
    // Above the first address there may be a title or a header. Further down, a gap could shift the numbers.
    if (line) lines.push(line);
    else if (lines.length === 0) header = headerOf(raw);
    else throw badList(`Line ${place} of the list has no address: "${excerpt(raw.trim(), 60)}".`);
  }
  if (lines.length === 0) throw badList('The list has no address that starts with http:// or https://.');
  return lines;
}

/** Each image's address. Lines without numbers are taken in order only when there is one for each image named. */
export function readAddressList(
  text: string,
  wanted: readonly string[],
): { addresses: Map<string, string>; inOrder: boolean } {
  const lines = linesOf(text);
  const unnumbered = lines.filter((line) => line.number === undefined);
  if (unnumbered[0] && unnumbered.length < lines.length)
    throw badList(`Line ${unnumbered[0].place} of the list has no number, though others have.`);
  if (unnumbered[0] && lines.length !== wanted.length)
    throw badList(`The list has ${lines.length} addresses without numbers, for ${wanted.length} images.`);
  // They might follow the order that was typed, or that of the book.
  if (unnumbered[0] && wanted.join() !== wanted.toSorted(compareNumbers).join())
    throw badList('The list has no numbers, and the images are not named in rising order.');

  const addresses = new Map<string, string>();
  lines.forEach(({ place, url, ...line }, index) => {
    const number = line.number ?? wanted[index] ?? '';
    if ((addresses.get(number) ?? url) !== url)
      throw badList(`Line ${place} of the list gives image ${number} a second address.`);
    addresses.set(number, url);
  });
  return { addresses, inOrder: unnumbered.length > 0 };
}
