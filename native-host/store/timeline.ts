/** A place in a site's timeline. The rank orders entries of the same millisecond. */
export interface Place {
  wall: number;
  rank: number;
}

/** Which entries to read: those `from` a place on, or from the end at which the direction begins. */
export interface Stretch {
  direction: 'back' | 'forth';
  from: Place | null;
  limit: number;
}

/** Requests and their groups take the even ranks and refusals the odd, so that two tables can be merged. */
export const rankOf = (id: string, parity: 0 | 1): string => `${id} * 2 + ${parity}`;

/** The end of a query over one table, written so that an index on `wall` serves it. */
export function stretchSql(
  table: string,
  parity: 0 | 1,
  { direction, from, limit }: Stretch,
): [sql: string, ...values: number[]] {
  const [beyond, order, end] =
    direction === 'back' ? ['<', 'DESC', Number.MAX_SAFE_INTEGER] : ['>', 'ASC', Number.MIN_SAFE_INTEGER];
  const { wall, rank } = from ?? { wall: end, rank: 0 };
  return [
    `${table}.wall ${beyond}= ? AND (${table}.wall != ? OR ${rankOf(`${table}.id`, parity)} ${beyond} ?)
     ORDER BY ${table}.wall ${order}, ${table}.id ${order} LIMIT ?`,
    wall,
    wall,
    rank,
    limit,
  ];
}

/** An entry with its place. */
export type Placed<Entry> = Place & { entry: Entry };

/** One stretch from the same stretch of several tables. */
export function merged<Entry>(entries: Placed<Entry>[], { direction, limit }: Stretch): Placed<Entry>[] {
  const sign = direction === 'back' ? -1 : 1;
  return entries
    .sort((one, other) => sign * (one.wall - other.wall || one.rank - other.rank))
    .slice(0, limit);
}
