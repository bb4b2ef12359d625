import { parseAddress } from '../../policy/address.ts';
import { imageNumber } from '../../policy/image-number.ts';
import { excerpt } from '../../policy/words.ts';
import { StromError } from '../../protocol/errors.ts';

const FORM = 'Write one image a line, its number and then its address: 40 https://archive.example/40.jpg';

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
  const [, before = '', url, after = ''] = /^(.*?)(https?:\/\/[^\s"]+)(.*)$/is.exec(text) ?? [];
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

function linesOf(text: string): Line[] {
  const lines: Line[] = [];
  text.split(/\r\n?|\n/).forEach((raw, index) => {
    if (/^[\s,;"]*(?:#|$)/.test(raw)) return;
    const line = lineOf(raw, index + 1);
    // Above the first address there may be a title or a header. Further down, a gap could shift the numbers.
    if (line) lines.push(line);
    else if (lines.length > 0)
      throw badList(`Line ${index + 1} of the list has no address: "${excerpt(raw.trim(), 60)}".`);
  });
  if (lines.length === 0) throw badList('The list has no address that starts with http:// or https://.');
  return lines;
}

/** Each image's address. Lines without numbers are taken in order only when there is one for each image named. */
export function readAddressList(text: string, wanted: readonly string[]): Map<string, string> {
  const lines = linesOf(text);
  const unnumbered = lines.filter((line) => line.number === undefined);
  if (unnumbered[0] && unnumbered.length < lines.length)
    throw badList(`Line ${unnumbered[0].place} of the list has no number, though others have.`);
  if (unnumbered[0] && lines.length !== wanted.length)
    throw badList(`The list has ${lines.length} addresses without numbers, for ${wanted.length} images.`);

  const addresses = new Map<string, string>();
  lines.forEach(({ place, url, ...line }, index) => {
    const number = line.number ?? wanted[index] ?? '';
    if ((addresses.get(number) ?? url) !== url)
      throw badList(`Line ${place} of the list gives image ${number} a second address.`);
    addresses.set(number, url);
  });
  return addresses;
}
