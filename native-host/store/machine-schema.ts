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

export const MACHINE_MIGRATIONS = [FORMAT_1, FORMAT_2, FORMAT_3];
