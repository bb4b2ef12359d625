import { isDeepStrictEqual } from 'node:util';
import type { ChangeAction } from '../../protocol/mending-methods.ts';
import type { Value } from '../store/sqlite-binding.ts';
import type { Author } from './author.ts';
import { formatId, found } from './ids.ts';
import type { Research } from './research.ts';

/** What an undo puts back, by table. The first columns, as many as `keys`, find the row. */
const TRACKED = {
  images: { keys: 1, columns: 'id, book, number, numbered_by, superseded, mended_by' },
  tasks: { keys: 1, columns: 'id, what, type, done, result, author, removed' },
  notes: { keys: 1, columns: 'id, task, time, origin, text' },
  task_books: { keys: 2, columns: 'task, book' },
  waits: { keys: 1, columns: 'id, ended' },
  searches: {
    keys: 1,
    columns: 'id, query, result, task, book, numbers, note, read_by_human, author, removed',
  },
  readings: { keys: 1, columns: 'id, task, search, book, number, picture, noted' },
  marks: { keys: 1, columns: 'id, book, number, image, kind, section, year, last_year, note, time, author' },
  finds: {
    keys: 1,
    columns:
      'id, image, lines, event, date, second_date, place, house, people, transcript, doubt, task, author, confirmed, rejected, remark, removed',
  },
  books: {
    keys: 1,
    columns:
      'id, title, archive, url, call_number, place, years, count, viewer_offset, rights, statement, image_list, author, removed',
  },
};

type Table = keyof typeof TRACKED;
type Row = Record<string, Value>;

/** The rows of a table in which a column has one of these values. */
export type Scope = [table: Table, column: string, values: readonly number[]];

export interface RowChange {
  table: Table;
  key: Row;
  before: Row | null;
  after: Row | null;
}

/** One mending, which can be undone as a whole. */
export interface Change {
  id: number;
  time: string;
  author: Author;
  action: ChangeAction;
  /** What was changed, such as `B0001:14`. */
  subject: string;
  /** Where it went, or what it says. */
  value: string;
  undone: string | null;
}

function keyOf(table: Table, row: Row): Row {
  return Object.fromEntries(Object.entries(row).slice(0, TRACKED[table].keys));
}

function snapshot({ db }: Research, scopes: readonly Scope[]): Map<string, { table: Table; row: Row }> {
  return new Map(
    scopes.flatMap(([table, column, values]) =>
      db
        .all<Row>(
          `SELECT ${TRACKED[table].columns} FROM ${table} WHERE ${column} IN (SELECT value FROM json_each(?))`,
          JSON.stringify(values),
        )
        .map((row) => [JSON.stringify([table, keyOf(table, row)]), { table, row }] as const),
    ),
  );
}

/** Does the work in one transaction, and keeps what it changes within `scopes`. Gives no id if that is nothing. */
export function recordChange(
  research: Research,
  { author, action, subject, value }: Pick<Change, 'author' | 'action' | 'subject' | 'value'>,
  scopes: readonly Scope[],
  work: () => void,
): string | null {
  return research.db.transaction(() => {
    const before = snapshot(research, scopes);
    work();
    const after = snapshot(research, scopes);
    const rows = [...new Map([...before, ...after])]
      .map(([name, { table, row }]): RowChange => {
        const states = { before: before.get(name)?.row ?? null, after: after.get(name)?.row ?? null };
        return { table, key: keyOf(table, row), ...states };
      })
      .filter((row) => !isDeepStrictEqual(row.before, row.after));
    if (rows.length === 0) return null;
    const sql =
      'INSERT INTO changes (time, author, action, subject, value, records) VALUES (?, ?, ?, ?, ?, ?)';
    const values = [research.time(), author, action, subject, value, JSON.stringify(rows)];
    return formatId('C', research.db.run(sql, ...values).id);
  });
}

const SELECT = 'SELECT id, time, author, action, subject, value, undone FROM changes';

/** The latest first. */
export function listChanges({ db }: Research, limit: number): Change[] {
  return db.all(`${SELECT} ORDER BY id DESC LIMIT ?`, limit);
}

export function getChange({ db }: Research, id: number): Change {
  return found('C', id, db.get<Change>(`${SELECT} WHERE id = ?`, id));
}

export function latestChange({ db }: Research): Change | undefined {
  return db.get(`${SELECT} WHERE undone IS NULL ORDER BY id DESC LIMIT 1`);
}

/** A column that a later format has added was empty at the time of the change. */
function withLaterColumns(change: RowChange): RowChange {
  const empty = Object.fromEntries(TRACKED[change.table].columns.split(', ').map((column) => [column, null]));
  const { before, after } = change;
  return { ...change, before: before && { ...empty, ...before }, after: after && { ...empty, ...after } };
}

export function rowsOfChange({ db }: Research, id: number): RowChange[] {
  const stored = db.get<{ records: string }>('SELECT records FROM changes WHERE id = ?', id);
  // A database from elsewhere must not bring SQL of its own.
  const isTracked = ({ table, key, before }: RowChange): boolean =>
    Object.hasOwn(TRACKED, table) &&
    Object.keys({ ...key, ...before }).every((column) => TRACKED[table].columns.split(', ').includes(column));
  return (JSON.parse(stored?.records ?? '[]') as RowChange[]).filter(isTracked).map(withLaterColumns);
}

const equalTo = (row: Row, joint: string): string =>
  Object.keys(row)
    .map((column) => `${column} = ?`)
    .join(joint);

/** Whether the row is still as the change left it. */
export function standsAsLeft({ db }: Research, { table, key, after }: RowChange): boolean {
  const sql = `SELECT ${TRACKED[table].columns} FROM ${table} WHERE ${equalTo(key, ' AND ')}`;
  return isDeepStrictEqual(db.get(sql, ...Object.values(key)) ?? null, after);
}

export function putBack({ db }: Research, { table, key, before, after }: RowChange): void {
  const [where, keys] = [equalTo(key, ' AND '), Object.values(key)];
  if (before === null) db.run(`DELETE FROM ${table} WHERE ${where}`, ...keys);
  else if (after === null) {
    const values = Object.values(before);
    db.run(
      `INSERT INTO ${table} (${Object.keys(before).join()}) VALUES (${values.map(() => '?').join()})`,
      ...values,
    );
  } else
    db.run(`UPDATE ${table} SET ${equalTo(before, ', ')} WHERE ${where}`, ...Object.values(before), ...keys);
}

export function changeJson({ id, ...change }: Change): Omit<Change, 'id'> & { id: string } {
  return { id: formatId('C', id), ...change };
}
