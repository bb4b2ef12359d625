import { LINE, Lines, PARAGRAPH } from './html-lines.ts';
import { attribute, childrenOf, findElement } from './html-tree.ts';
import type { Element } from './html-tree.ts';

/** The limits of HTML. */
const MOST_COLUMNS = 1000;
const MOST_ROWS = 65_534;
/** Of a longer cell, the rows below hold only the start, and the columns beside it only a pointer. */
const LONGEST_REPEAT = { below: 500, beside: 80 };
const ICON = /(?:^|\s)(?:fa|bi|glyphicon|icon)-(?!solid|regular|light|fw|lg|\dx)([\w-]+)/;
/** A cell with more lines may be a part of the page, and no value. */
const VALUE_LINES = 5;
/** One with more than these is, unless its table has headings. */
const PAGE_LINES = 30;

/** What a table needs of the page that it is in. */
export interface TableReader {
  textOf(elements: Element[]): string;
  /** Counts what is written beyond the page's own words, and fails once that is too much. */
  spend(characters: number): void;
}

interface Cell {
  element: Element;
  text: string;
  /** Its first column, and the one after its last. */
  from: number;
  to: number;
  row: number;
  lastRow: number;
  /** As it is written where it is repeated. */
  repeated?: string;
}

interface Row {
  /** From left to right, with those that reach down from above. */
  cells: Cell[];
  own: Cell[];
  isHeader: boolean;
}

interface Grid {
  rows: Row[];
  /** Old pages put a form and its hidden fields between the cells. They go with the next cell. */
  strays: Element[];
}

function spanOf(cell: Element, name: string): number {
  const span = parseInt(attribute(cell, name) ?? '', 10);
  return span >= 0 ? span : 1;
}

function addRow(grid: Grid, tr: Element, above: Cell[], reader: TableReader): Row {
  const row = grid.rows.length;
  const reaching = above.filter(({ lastRow }) => lastRow >= row);
  reader.spend(reaching.length);
  const own: Cell[] = [];
  let [from, passed] = [0, 0];
  for (const element of childrenOf(tr)) {
    if (element.tagName !== 'td' && element.tagName !== 'th') {
      grid.strays.push(element);
      continue;
    }
    for (let taken = reaching[passed]; taken && taken.from <= from; taken = reaching[++passed])
      from = Math.max(from, taken.to);
    const to = from + Math.min(spanOf(element, 'colspan') || 1, MOST_COLUMNS);
    const lastRow = row + Math.min(spanOf(element, 'rowspan') || MOST_ROWS, MOST_ROWS) - 1;
    own.push({ element, text: reader.textOf([...grid.strays.splice(0), element]), from, to, row, lastRow });
    from = to;
  }
  // The title of a row, or where a click on it leads.
  const [last, said] = [own.at(-1), tr.attrs.length > 0 && reader.textOf([{ ...tr, childNodes: [] }])];
  if (last && said) last.text = `${last.text} ${said}`.trim();

  const isHeading = ({ element, text }: Cell): boolean => element.tagName === 'th' || text === '';
  const isHeader =
    tr.parentNode?.nodeName === 'thead' || (own.every(isHeading) && own.some(({ text }) => text));
  const added = { cells: [...reaching, ...own].sort((one, other) => one.from - other.from), own, isHeader };
  grid.rows.push(added);
  return added;
}

/** The head comes first and the foot last, wherever they are written. A span ends with its group of rows. */
function gridOf(table: Element, reader: TableReader): Grid {
  const rank = ({ tagName }: Element): number => Number(tagName === 'tfoot') - Number(tagName === 'thead');
  const grid: Grid = { rows: [], strays: [] };
  for (const group of childrenOf(table).sort((one, other) => rank(one) - rank(other))) {
    if (!/^(?:thead|tbody|tfoot)$/.test(group.tagName)) {
      if (group.tagName !== 'caption') grid.strays.push(group);
      continue;
    }
    let above: Cell[] = [];
    for (const element of childrenOf(group)) {
      if (element.tagName === 'tr') above = addRow(grid, element, above, reader).cells;
      else grid.strays.push(element);
    }
  }
  return grid;
}

/** A cell on one line. A bar in it must not be taken for its end. */
export function cellText(text: string): string {
  const lines = text.includes('|')
    ? text.replace(/\S+/g, (word) => word.replace(/\\?\|/g, word.includes('](') ? '%7C' : '\\|'))
    : text;
  return lines.replace(/\n\s*/g, '<br>');
}

export const rowText = (cells: string[]): string => `| ${cells.join(' | ')} |`;

/** A picture without words, such as a tick, does not leave its cell empty. */
function pictureIn({ element }: Cell): string {
  const picture = findElement(element, (each) => each.tagName === 'img' && attribute(each, 'alt') !== '');
  const iconOf = (each: Element): string | undefined => ICON.exec(attribute(each, 'class') ?? '')?.[1];
  const icon = picture ? undefined : findElement(element, (each) => iconOf(each) !== undefined);
  if (icon) return `(icon ${iconOf(icon) ?? ''})`;
  const source = (picture && attribute(picture, 'src')) ?? '';
  const name = source.startsWith('data:') ? '' : (source.split(/[?#]/, 1)[0]?.split('/').at(-1) ?? '');
  return picture && !/spacer|blank|clear|pixel|trans/i.test(name)
    ? `(${`picture ${name.trim()}`.trim()})`
    : '';
}

/** It ends with a whole word, since half of a link leads elsewhere. */
function startOf(text: string): string {
  if (text.length <= LONGEST_REPEAT.below) return text;
  return `${text.slice(0, text.lastIndexOf(' ', LONGEST_REPEAT.below) + 1)}…`;
}

/** `columns` are those in which some cell begins, since `colspan=99` only means "to the end". */
function valuesOf({ cells }: Row, row: number, columns: number[], reader: TableReader): string[] {
  const values: string[] = [];
  const isAlone = cells.length === 1;
  let next = 0;
  for (const column of columns) {
    while ((cells[next + 1]?.from ?? Infinity) <= column) next++;
    const cell = cells[next];
    if (!cell || (next === cells.length - 1 && column >= (isAlone ? cell.from + 1 : cell.to))) break;
    let value = '';
    if (cell.row === row && cell.from === column) value = cellText(cell.text);
    else {
      if (column >= cell.from && column < cell.to) value = cell.repeated ??= cellText(startOf(cell.text));
      if (column > cell.from && value.length > LONGEST_REPEAT.beside) value = '(as on the left)';
      reader.spend(value.length + 3);
    }
    values.push(value);
  }
  return values;
}

const isLong = ({ text }: Cell, lines = VALUE_LINES): boolean => text.split('\n', lines + 1).length > lines;

/**
 * A table of data becomes a line for each row, with a spanned cell in every place that it covers.
 * What only lays out the page becomes running text.
 */
export function tableText(table: Element, reader: TableReader): string {
  const out = new Lines();
  out.put(reader.textOf(childrenOf(table).filter(({ tagName }) => tagName === 'caption')), LINE);
  const { rows, strays } = gridOf(table, reader);
  const cells = rows.flatMap(({ own }) => own);
  const columns = [...new Set(cells.map(({ from }) => from))].sort((one, other) => one - other);
  const hasHeadings =
    cells.some(({ element }) => element.tagName === 'th') || rows.some((row) => row.isHeader);
  const filledRows = rows.filter((row) => row.cells.filter(({ text }) => text).length > 1).length;
  const hasColumns = columns.length > 1;
  const writtenRows = rows.filter(({ own }) => own.some(({ text }) => text)).length;
  if (hasColumns && (hasHeadings || writtenRows > 1)) for (const cell of cells) cell.text ||= pictureIn(cell);

  const holdsPage = (cell: Cell): boolean =>
    isLong(cell) && (filledRows < 2 || isLong(cell, PAGE_LINES) || /^(?:#+|\|) /m.test(cell.text));
  // Some editors made every cell of a layout a heading.
  const holdsTable = (cell: Cell): boolean =>
    isLong(cell) && (isLong(cell, PAGE_LINES) ? /^\| /m : /^\| ---/m).test(cell.text);
  const laysOut = ({ own, cells: all }: Row): boolean =>
    !hasColumns || own.some(holdsTable) || ((!hasHeadings || all.length === 1) && own.some(holdsPage));
  /** How many columns the head has, until a rule has closed it. */
  let head: number | undefined = 0;
  for (const [index, row] of rows.entries()) {
    if (row.own.every(({ text }) => text === '')) continue;
    if (laysOut(row)) {
      for (const cell of row.own) {
        out.put(cell.text, isLong(cell) ? PARAGRAPH : LINE);
        cell.repeated = '';
      }
      continue;
    }
    const values = valuesOf(row, index, columns, reader);
    // A heading across the table opens a section, unless it is the table's title.
    const isHead: boolean = row.isHeader && (values.length > 1 || (head ?? 0) < 2);
    if (head && head > 1 && !isHead) out.put(rowText(Array<string>(head).fill('---')), LINE);
    head = isHead && head !== undefined ? Math.max(head, values.length) : undefined;
    out.put(rowText(values), LINE);
  }
  out.put(reader.textOf(strays), LINE);
  return out.text();
}
