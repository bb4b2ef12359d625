/** Times are ISO 8601. Paths are relative to the research and use `/`, so that its folder can move. */
const FORMAT_1 = `
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE archives (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, url TEXT NOT NULL,
  automation TEXT, terms_url TEXT);
CREATE TABLE books (id INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT NOT NULL, archive INTEGER REFERENCES archives,
  url TEXT, call_number TEXT, place TEXT, years TEXT, count INTEGER, viewer_offset INTEGER NOT NULL DEFAULT 0);
CREATE TABLE tasks (id INTEGER PRIMARY KEY AUTOINCREMENT, what TEXT NOT NULL, type TEXT NOT NULL,
  created TEXT NOT NULL, done TEXT, result TEXT);
CREATE TABLE task_books (task INTEGER NOT NULL REFERENCES tasks, book INTEGER NOT NULL REFERENCES books,
  PRIMARY KEY (task, book));
CREATE TABLE notes (id INTEGER PRIMARY KEY, task INTEGER NOT NULL REFERENCES tasks, time TEXT NOT NULL,
  origin TEXT NOT NULL, text TEXT NOT NULL);
CREATE INDEX notes_by_task ON notes (task);
CREATE TABLE waits (id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL REFERENCES tasks, kind TEXT NOT NULL,
  book INTEGER REFERENCES books, numbers TEXT NOT NULL, url TEXT, about TEXT, folder TEXT, since TEXT NOT NULL,
  problem TEXT, held_back TEXT, ended TEXT);
CREATE UNIQUE INDEX one_wait_a_task ON waits (task) WHERE ended IS NULL;
CREATE INDEX waits_by_task ON waits (task);
CREATE INDEX waits_by_book ON waits (book, ended);
CREATE TABLE images (id INTEGER PRIMARY KEY, book INTEGER NOT NULL REFERENCES books, number TEXT NOT NULL,
  region TEXT, path TEXT NOT NULL UNIQUE, sha256 TEXT NOT NULL, width INTEGER NOT NULL, height INTEGER NOT NULL,
  source TEXT NOT NULL, folio TEXT, superseded TEXT);
CREATE UNIQUE INDEX one_image_a_number ON images (book, number) WHERE region IS NULL AND superseded IS NULL;
CREATE INDEX images_by_book ON images (book, number);
CREATE INDEX images_by_hash ON images (sha256);
CREATE TABLE searches (id INTEGER PRIMARY KEY AUTOINCREMENT, query TEXT NOT NULL, result TEXT NOT NULL,
  task INTEGER REFERENCES tasks, book INTEGER REFERENCES books, numbers TEXT NOT NULL, note TEXT, time TEXT NOT NULL);
CREATE TABLE downloads (name TEXT NOT NULL, task INTEGER NOT NULL REFERENCES tasks, book INTEGER NOT NULL,
  number TEXT NOT NULL, sha256 TEXT NOT NULL, source TEXT NOT NULL, started INTEGER NOT NULL,
  PRIMARY KEY (name, sha256));`;

const FORMAT_2 = `
ALTER TABLE images ADD COLUMN numbered_by TEXT;
ALTER TABLE downloads ADD COLUMN numbered_by TEXT;
CREATE INDEX images_by_evidence ON images (numbered_by, book);`;

/**
 * `untidy` lists the images whose file or sidecar has yet to follow its record, with the place that each left.
 * A replaced image of an earlier format keeps its name until its number is next touched.
 * Earlier searches and finished tasks get the readings that their times give.
 */
const FORMAT_3 = `
ALTER TABLE books ADD COLUMN kind TEXT NOT NULL DEFAULT 'book';
ALTER TABLE books ADD COLUMN author TEXT;
ALTER TABLE books ADD COLUMN removed TEXT;
ALTER TABLE tasks ADD COLUMN author TEXT;
ALTER TABLE tasks ADD COLUMN removed TEXT;
ALTER TABLE searches ADD COLUMN author TEXT;
ALTER TABLE searches ADD COLUMN removed TEXT;
ALTER TABLE searches ADD COLUMN read_by_human INTEGER NOT NULL DEFAULT 0;
ALTER TABLE images ADD COLUMN picture TEXT;
ALTER TABLE images ADD COLUMN fault TEXT;
ALTER TABLE images ADD COLUMN mended_by TEXT;
CREATE TABLE changes (id INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT NOT NULL, author TEXT NOT NULL,
  action TEXT NOT NULL, subject TEXT NOT NULL, value TEXT NOT NULL, records TEXT NOT NULL, undone TEXT);

CREATE TABLE untidy (image INTEGER PRIMARY KEY, book INTEGER, number TEXT, target TEXT UNIQUE);
CREATE TRIGGER names_follow AFTER UPDATE OF book, number, superseded ON images BEGIN
  INSERT OR IGNORE INTO untidy (image, book, number) VALUES (old.id, old.book, old.number);
  INSERT OR IGNORE INTO untidy (image) SELECT id FROM images WHERE book = new.book AND number = new.number
    AND id != new.id AND superseded IS NOT NULL AND path NOT LIKE '%/set-aside/%';
END;

CREATE TABLE readings (id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER REFERENCES tasks,
  search INTEGER REFERENCES searches, book INTEGER NOT NULL, number TEXT NOT NULL, picture TEXT NOT NULL, noted TEXT);
CREATE INDEX readings_by_task ON readings (task);
CREATE INDEX readings_by_search ON readings (search);
WITH named (task, search, book, number, time) AS (
  SELECT NULL, searches.id, book, value, time FROM searches, json_each(numbers)
  UNION SELECT task, NULL, book, value, done FROM tasks JOIN searches ON task = tasks.id, json_each(numbers)
  UNION SELECT task, NULL, book, value, done FROM tasks JOIN waits ON task = tasks.id, json_each(numbers))
INSERT INTO readings (task, search, book, number, picture)
  SELECT task, search, book, number, sha256 FROM named JOIN images USING (book, number)
  WHERE region IS NULL AND source ->> 'time' <= time AND (superseded IS NULL OR superseded > time);`;

/** A mark with an `image` belongs to that record's picture, wherever it goes. Any other stays with its number. */
const FORMAT_4 = `
CREATE TABLE marks (id INTEGER PRIMARY KEY AUTOINCREMENT, book INTEGER NOT NULL REFERENCES books, number TEXT NOT NULL,
  image INTEGER, kind TEXT NOT NULL, section TEXT, year INTEGER, last_year INTEGER, note TEXT,
  checked INTEGER NOT NULL DEFAULT 0, time TEXT NOT NULL, author TEXT NOT NULL);
ALTER TABLE books ADD COLUMN rights TEXT;
ALTER TABLE books ADD COLUMN statement TEXT;
ALTER TABLE books ADD COLUMN image_list TEXT;`;

/** A find belongs to its `image`'s picture, like a mark. The research's `id` keeps its exports apart from another's. */
const FORMAT_5 = `
CREATE TABLE finds (id INTEGER PRIMARY KEY AUTOINCREMENT, image INTEGER NOT NULL, lines TEXT NOT NULL,
  event TEXT NOT NULL, date TEXT, second_date TEXT, place TEXT, house TEXT, people TEXT NOT NULL, transcript TEXT,
  doubt TEXT, task INTEGER, time TEXT NOT NULL, author TEXT NOT NULL, confirmed TEXT, rejected TEXT, remark TEXT,
  removed TEXT);
INSERT INTO meta VALUES ('id', json_quote(lower(hex(randomblob(16)))));`;

export const RESEARCH_MIGRATIONS = [FORMAT_1, FORMAT_2, FORMAT_3, FORMAT_4, FORMAT_5];
