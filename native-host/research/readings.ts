import { compareNumbers } from '../../policy/image-number.ts';
import { UNCONFIRMING } from '../../policy/numbered-by.ts';
import { marks } from '../store/database.ts';
import type { Research } from './research.ts';

/** A search, or a finished task. Its readings say which picture had each number when it was recorded. */
export interface Reader {
  kind: 'search' | 'task';
  id: number;
}

interface Reading {
  book: number;
  number: string;
  /** Another picture has that number now, or none has. */
  changed: number;
  /** The picture's number was unconfirmed, and has stayed so. */
  unconfirmed: number;
}

const PICTURE = 'coalesce(images.picture, images.sha256)';
const AT_ITS_NUMBER = 'images.book = readings.book AND images.number = readings.number';
const PICTURE_NOW = `coalesce((SELECT ${PICTURE} FROM images
  WHERE ${AT_ITS_NUMBER} AND region IS NULL AND superseded IS NULL), '')`;
const IS_FLAGGED = `${PICTURE_NOW} NOT IN (readings.picture, coalesce(noted, readings.picture))`;

/** Notes the pictures that have these numbers now. A number without one gets no reading. */
export function noteReadings(
  { db }: Research,
  reader: Reader,
  book: number,
  numbers: Iterable<string>,
): void {
  db.run(
    `INSERT INTO readings (${reader.kind}, book, number, picture) SELECT ?, book, number, ${PICTURE} FROM images
     WHERE book = ? AND number IN (SELECT value FROM json_each(?))
       AND region IS NULL AND superseded IS NULL AND fault IS NULL`,
    ...[reader.id, book, JSON.stringify([...numbers])],
  );
}

/**
 * A finished task rests on what its searches read and on what it waited for. In a book where it has
 * neither, it may rest on any image.
 */
export function noteReadingsOfTask(research: Research, id: number): void {
  const { db } = research;
  db.run('DELETE FROM readings WHERE task = ?', id);
  const named = db.all<{ book: number; number: string }>(
    `WITH named AS (
       SELECT book, value AS number FROM searches, json_each(numbers) WHERE task = ?1 AND removed IS NULL
       UNION SELECT book, value FROM waits, json_each(numbers) WHERE task = ?1)
     SELECT * FROM named UNION SELECT book, number FROM images WHERE book NOT IN (SELECT book FROM named)
       AND book IN (SELECT book FROM task_books WHERE task = ?1 UNION SELECT book FROM waits WHERE task = ?1)`,
    id,
  );
  for (const book of new Set(named.map((each) => each.book))) {
    const numbers = named.flatMap((each) => (each.book === book ? each.number : []));
    noteReadings(research, { kind: 'task', id }, book, numbers);
  }
}

export function readingsOf({ db }: Research, { kind, id }: Reader): Reading[] {
  return db
    .all<Reading>(
      `SELECT book, number, ${PICTURE_NOW} != picture AS changed,
         coalesce((SELECT min(coalesce(numbered_by IN (${marks(UNCONFIRMING)}), 0)) FROM images
           WHERE ${AT_ITS_NUMBER} AND ${PICTURE} = readings.picture), 0) AS unconfirmed
       FROM readings WHERE ${kind} = ?`,
      ...[...UNCONFIRMING, id],
    )
    .sort((one, other) => one.book - other.book || compareNumbers(one.number, other.number));
}

export interface Flag extends Reader {
  images: { book: number; number: string }[];
}

/** The searches and finished tasks whose images have changed, and which nobody has reopened or let stand. */
export function listFlags({ db }: Research): Flag[] {
  const rows = db.all<Reader & { images: string }>(
    `SELECT iif(search IS NULL, 'task', 'search') AS kind, coalesce(search, task) AS id,
       json_group_array(json_object('book', book, 'number', number)) AS images
     FROM readings WHERE ${IS_FLAGGED} AND (search IN (SELECT id FROM searches WHERE removed IS NULL)
       OR task IN (SELECT id FROM tasks WHERE removed IS NULL AND done IS NOT NULL))
     GROUP BY search, task ORDER BY kind, id`,
  );
  return rows.map((row) => ({ ...row, images: JSON.parse(row.images) as Flag['images'] }));
}

/** Takes the flag down until the images change again. They still count as not searched. */
export function lowerFlag({ db }: Research, { kind, id }: Reader): void {
  db.run(`UPDATE readings SET noted = ${PICTURE_NOW} WHERE ${kind} = ? AND ${IS_FLAGGED}`, id);
}
