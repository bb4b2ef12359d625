/** A change to one of these tables changes the rules that the browser must hold. */
const RULE_TABLES = [
  'settings',
  'permissions',
  'own_archives',
  'records',
  'vouched',
  'seen',
  'robots',
  'client_refusals',
];

const REVISION_TRIGGERS = RULE_TABLES.flatMap((table) =>
  ['INSERT', 'UPDATE', 'DELETE'].map(
    (event) => `CREATE TRIGGER ${table}_${event.toLowerCase()} AFTER ${event} ON ${table}
      BEGIN UPDATE revision SET rules = rules + 1; END;`,
  ),
).join('\n');

/** Columns named `at` or `until` are on the ledger's steady clock; `wall` is the calendar's. Both in ms. */
const FORMAT_1 = `
CREATE TABLE revision (rules INTEGER NOT NULL);
INSERT INTO revision VALUES (0);
CREATE TABLE clock (id INTEGER PRIMARY KEY CHECK (id = 1), anchor TEXT NOT NULL);
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE permissions (site TEXT PRIMARY KEY, way TEXT NOT NULL, detail TEXT NOT NULL, wall INTEGER NOT NULL);
CREATE TABLE site_limits (site TEXT PRIMARY KEY, seconds REAL, per_hour INTEGER, per_session INTEGER);
CREATE TABLE own_archives (scope TEXT NOT NULL, role TEXT NOT NULL, host TEXT NOT NULL, entry TEXT NOT NULL,
  PRIMARY KEY (scope, role, host));

CREATE TABLE researches (dir TEXT PRIMARY KEY, name TEXT NOT NULL, records TEXT NOT NULL);
CREATE TABLE records (scope TEXT NOT NULL, research TEXT NOT NULL, name TEXT NOT NULL, tier TEXT, terms_url TEXT);
CREATE INDEX records_by_scope ON records (scope);
CREATE TABLE vouched (scope TEXT PRIMARY KEY, wall INTEGER NOT NULL);
CREATE TABLE seen (
  scope TEXT NOT NULL, tier TEXT NOT NULL, terms_url TEXT, wall INTEGER NOT NULL, PRIMARY KEY (scope, tier)
);

CREATE TABLE robots (host TEXT NOT NULL, origin TEXT NOT NULL, rules TEXT NOT NULL, at REAL NOT NULL,
  PRIMARY KEY (host, origin));
CREATE TABLE robots_attempts (origin TEXT PRIMARY KEY, state TEXT NOT NULL, at REAL NOT NULL);

CREATE TABLE domains (host TEXT PRIMARY KEY, domain TEXT NOT NULL);
CREATE TABLE ledger (id INTEGER PRIMARY KEY AUTOINCREMENT, site TEXT NOT NULL, at REAL NOT NULL, wall INTEGER NOT NULL,
  state TEXT NOT NULL, gap REAL NOT NULL, way TEXT NOT NULL, kind TEXT NOT NULL, url TEXT NOT NULL,
  session TEXT, tool_use TEXT, status INTEGER);
CREATE INDEX ledger_by_site ON ledger (site, at);
CREATE INDEX ledger_by_time ON ledger (at);
CREATE TABLE refusals (id INTEGER PRIMARY KEY, site TEXT NOT NULL, wall INTEGER NOT NULL, way TEXT NOT NULL,
  url TEXT NOT NULL, code TEXT NOT NULL, session TEXT);
CREATE INDEX refusals_by_site ON refusals (site, id);
CREATE TABLE rests (site TEXT PRIMARY KEY, until REAL NOT NULL, status INTEGER NOT NULL);
CREATE TABLE client_refusals (site TEXT PRIMARY KEY, at REAL NOT NULL, closed INTEGER NOT NULL);

CREATE TABLE sessions (id TEXT PRIMARY KEY, research TEXT, browser_at REAL NOT NULL, ended INTEGER NOT NULL);
CREATE TABLE session_sites (session TEXT NOT NULL, site TEXT NOT NULL, requests INTEGER NOT NULL,
  beyond_limit TEXT NOT NULL DEFAULT 'unasked', tool_use TEXT, PRIMARY KEY (session, site));
CREATE TABLE session_tabs (session TEXT NOT NULL, tab TEXT NOT NULL, url TEXT NOT NULL, PRIMARY KEY (session, tab));

CREATE TABLE hosts (socket TEXT PRIMARY KEY, pid INTEGER NOT NULL, gate_port INTEGER NOT NULL, wall INTEGER NOT NULL);
${REVISION_TRIGGERS}`;

/**
 * Parsed rules become lines of robots.txt, with a literal `$` escaped and an empty line between groups.
 * A delay in format 1 may be another crawler's, so such a copy is made due. It binds until it is read again.
 */
const FORMAT_2 = `
ALTER TABLE robots ADD COLUMN path_rules TEXT NOT NULL DEFAULT '';
UPDATE robots SET
  at = iif(rules ->> 'crawlDelaySeconds' > 0, 0, at),
  rules = json_remove(rules, '$.pathRules'),
  path_rules = (
    SELECT coalesce(group_concat((
      SELECT group_concat(
        iif(allow, 'Allow: ', 'Disallow: ')
          || replace(substr(pattern, 1, length(pattern) - 1), '$', '%24') || substr(pattern, -1),
        char(10))
      FROM (SELECT rule.value ->> 'allow' AS allow, rule.value ->> 'pattern' AS pattern FROM json_each(list.value) AS rule)
    ), char(10, 10)), '')
    FROM json_each(rules, '$.pathRules') AS list);`;

/** What must never be forgotten. After each change to one of these, the rules are copied. */
export const KEPT_TABLES = [
  'settings',
  'permissions',
  'site_limits',
  'own_archives',
  'researches',
  'records',
  'vouched',
  'seen',
  'rests',
  'client_refusals',
];

/** A rest ends by the ledger's clock, so that goes with it. */
export const COPIED_TABLES = [...KEPT_TABLES, 'clock', 'research_marks'];

const FORMAT_3 = `
CREATE TABLE identity (id TEXT NOT NULL, edition INTEGER NOT NULL);
INSERT INTO identity SELECT lower(hex(randomblob(8))), (SELECT user_version > 0 FROM pragma_user_version);
CREATE TABLE research_marks (dir TEXT PRIMARY KEY, name TEXT NOT NULL, writer TEXT NOT NULL,
  editions TEXT NOT NULL, wall INTEGER NOT NULL);`;

const isTrouble = (row: string): string =>
  `(${row}.failure IS NOT NULL OR coalesce(${row}.status, 0) >= 400)`;

/** Counts a request into its group and its site, or out of them. */
const counting = (row: 'new' | 'old', sign: '+' | '-'): string => `
  UPDATE request_groups SET requests = requests ${sign} 1, unseen = unseen ${sign} (${row}.evidence = 'unseen'),
    troubles = troubles ${sign} ${isTrouble(row)} WHERE id = ${row}.part_of;
  UPDATE site_totals SET requests = requests ${sign} 1, unseen = unseen ${sign} (${row}.evidence = 'unseen')
    WHERE site = ${row}.site;`;

const NOTE_SITE = `INSERT INTO site_totals (site, wall) VALUES (new.site, new.wall)
  ON CONFLICT DO UPDATE SET wall = max(wall, excluded.wall);`;

/** Those of the ledger's rows that left, each with a key that is the same on every computer. */
const LEFT_BY_LEDGER = `(
  SELECT *, date(wall / 1000, 'unixepoch', 'localtime') AS day,
    site || ' ' || wall || ' ' || row_number() OVER (PARTITION BY site, wall ORDER BY id) AS key
  FROM ledger WHERE state IN ('in-flight', 'sent'))`;

/**
 * The request log. Triggers keep its totals, so that no view has to count it. It begins with what the
 * ledger has counted, of which only a request with an answer is known to have left.
 */
const FORMAT_4 = `
CREATE TABLE request_groups (id INTEGER PRIMARY KEY, site TEXT NOT NULL, day TEXT NOT NULL, key TEXT NOT NULL,
  wall INTEGER NOT NULL, way TEXT NOT NULL, kind TEXT NOT NULL, url TEXT NOT NULL, images TEXT,
  requests INTEGER NOT NULL DEFAULT 0, unseen INTEGER NOT NULL DEFAULT 0, troubles INTEGER NOT NULL DEFAULT 0);
CREATE UNIQUE INDEX request_groups_by_key ON request_groups (site, day, key);
CREATE INDEX request_groups_by_site ON request_groups (site, wall);
CREATE TABLE requests (id INTEGER PRIMARY KEY, site TEXT NOT NULL, wall INTEGER NOT NULL, key TEXT NOT NULL,
  part_of INTEGER NOT NULL, method TEXT NOT NULL, url TEXT NOT NULL, status INTEGER, failure TEXT,
  cause TEXT NOT NULL, evidence TEXT NOT NULL, session TEXT);
CREATE UNIQUE INDEX requests_by_time ON requests (wall, key);
CREATE INDEX requests_by_site ON requests (site, wall);
CREATE INDEX requests_by_group ON requests (part_of, wall);
DROP INDEX refusals_by_site;
CREATE INDEX refusals_by_site ON refusals (site, wall);
CREATE INDEX refusals_by_time ON refusals (wall);
CREATE TABLE site_totals (site TEXT PRIMARY KEY, wall INTEGER NOT NULL, requests INTEGER NOT NULL DEFAULT 0,
  unseen INTEGER NOT NULL DEFAULT 0, refusals INTEGER NOT NULL DEFAULT 0);

CREATE TRIGGER requests_insert AFTER INSERT ON requests BEGIN ${NOTE_SITE} ${counting('new', '+')} END;
CREATE TRIGGER requests_update AFTER UPDATE ON requests BEGIN ${counting('old', '-')} ${counting('new', '+')} END;
CREATE TRIGGER requests_delete AFTER DELETE ON requests BEGIN ${counting('old', '-')}
  DELETE FROM request_groups WHERE id = old.part_of AND requests = 0;
END;
CREATE TRIGGER refusals_insert AFTER INSERT ON refusals BEGIN ${NOTE_SITE}
  UPDATE site_totals SET refusals = refusals + 1 WHERE site = new.site;
END;
CREATE TRIGGER refusals_delete AFTER DELETE ON refusals BEGIN
  UPDATE site_totals SET refusals = refusals - 1 WHERE site = old.site;
END;

INSERT INTO site_totals (site, wall, refusals) SELECT site, max(wall), count(*) FROM refusals GROUP BY site;
INSERT INTO request_groups (id, site, day, key, wall, way, kind, url)
  SELECT id, site, day, key, wall, way, kind, url FROM ${LEFT_BY_LEDGER};
INSERT INTO requests (site, wall, key, part_of, method, url, status, cause, evidence, session)
  SELECT site, wall, key, id, iif(kind = 'post', 'POST', 'GET'), url, status, iif(way = 'browser', 'open', way),
    iif(status IS NULL, 'unseen', 'seen'), session
  FROM ${LEFT_BY_LEDGER} ORDER BY id;`;

export const MACHINE_MIGRATIONS = [FORMAT_1, FORMAT_2, FORMAT_3, FORMAT_4];
