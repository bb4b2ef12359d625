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

const FORMAT_3 = `
ALTER TABLE books ADD COLUMN kind TEXT NOT NULL DEFAULT 'book';`;

export const RESEARCH_MIGRATIONS = [FORMAT_1, FORMAT_2, FORMAT_3];
