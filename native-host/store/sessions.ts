import type { Machine } from './machine.ts';

/** A session that never reported its end stops counting as the browser's user after this long. */
const BROWSER_SESSION_LIFE_MS = 6 * 60 * 60 * 1000;
/** After this long in silence it may have crashed, and its tabs count towards a session that works. */
const TAB_CLAIM_MS = 10 * 60 * 1000;

export interface BrowserSession {
  id: string;
  research: string | null;
  idleMs: number;
}

export function noteBrowserUse(machine: Machine, session: string, research: string | undefined): void {
  machine.db.transaction(() => {
    machine.db.run(
      'INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, 0)',
      session,
      research ?? null,
      machine.stamp(),
    );
  });
}

export function endSession(machine: Machine, session: string): boolean {
  machine.db.run('DELETE FROM session_tabs WHERE session = ?', session);
  return machine.db.run('UPDATE sessions SET ended = 1 WHERE id = ? AND NOT ended', session).changes > 0;
}

/** The live sessions that have used a browser, the latest first. */
export function browserSessions(machine: Machine): BrowserSession[] {
  const now = machine.now();
  return machine.db.all<BrowserSession>(
    'SELECT id, research, ? - browser_at AS idleMs FROM sessions WHERE NOT ended AND browser_at > ? ORDER BY browser_at DESC',
    now,
    now - BROWSER_SESSION_LIFE_MS,
  );
}

/** The working session that named this tab, else the one that used the browser last. */
export function sessionOfTab(machine: Machine, tab: string): BrowserSession | undefined {
  const live = browserSessions(machine);
  const working = live.filter(({ idleMs }) => idleMs < TAB_CLAIM_MS);
  return working.find((session) => tabAddress(machine, session.id, tab) !== undefined) ?? live[0];
}

export function tabAddress(machine: Machine, session: string, tab: string): string | undefined {
  const sql = 'SELECT url FROM session_tabs WHERE session = ? AND tab = ?';
  return machine.db.get<{ url: string }>(sql, session, tab)?.url;
}

export function rememberTab(machine: Machine, session: string, tab: string, url: string): void {
  machine.db.run('INSERT OR REPLACE INTO session_tabs VALUES (?, ?, ?)', session, tab, url);
}

/** The human is asked once a session and site whether to go past the limit. */
export function noteAsked(
  machine: Machine,
  session: string,
  site: string,
  toolUse: string | undefined,
): void {
  const sql = "UPDATE session_sites SET beyond_limit = 'asked', tool_use = ? WHERE session = ? AND site = ?";
  machine.db.run(sql, toolUse ?? null, session, site);
}

/** A tool that was asked about has run, so the human said yes. */
export function noteApproved(machine: Machine, session: string, toolUse: string): void {
  machine.db.run(
    "UPDATE session_sites SET beyond_limit = 'approved' WHERE session = ? AND tool_use = ?",
    session,
    toolUse,
  );
}
