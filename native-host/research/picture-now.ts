const SAME_PART = 'superseded IS NULL AND region IS was.region';

/**
 * Joins a table whose `image` is the record that was read to that record, `was`, and to the one in force, `now`:
 * the same, a sharper copy of it, or the same file filed anew. There is none once it is withdrawn or replaced.
 */
export function withPictureNow(table: 'marks' | 'finds'): string {
  return `${table} LEFT JOIN images AS was ON was.id = ${table}.image LEFT JOIN images AS now ON now.id = coalesce(
    (SELECT id FROM images WHERE book = was.book AND number = was.number AND ${SAME_PART}
      AND coalesce(picture, sha256) = coalesce(was.picture, was.sha256)),
    (SELECT id FROM images WHERE sha256 = was.sha256 AND ${SAME_PART} AND source ->> 'time' > was.source ->> 'time'))`;
}
