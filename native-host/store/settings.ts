import { isAbsolute } from 'node:path';
import { CLAUDE_IN_CHROME_ID } from '../../protocol/identity.ts';
import type { Machine } from './machine.ts';

export interface Setting<Value> {
  about: string;
  /** What a valid value looks like. */
  takes: string;
  default: Value;
  /** Undefined for text that is no valid value. */
  parse(text: string): Value | undefined;
  /** Whether only the human may make this change. */
  loosens(before: Value, after: Value): boolean;
}

const anyChange = (before: unknown, after: unknown): boolean => before !== after;

/** A number as people type it, with a decimal point or comma. */
export function parseAmount(text: string, least: number, most: number): number | undefined {
  const amount = /^\d+(?:[.,]\d+)?$/.test(text.trim()) ? Number(text.replace(',', '.')) : NaN;
  return amount >= least && amount <= most ? amount : undefined;
}

export const parseSeconds = (text: string): number | undefined =>
  parseAmount(text.replace(/ ?s$/, ''), 0.1, 86_400);
export const parseLimit = (text: string): number | undefined =>
  /^\s*\d+\s*$/.test(text) ? parseAmount(text, 1, 100_000) : undefined;

function limit(about: string, byDefault: number): Setting<number> {
  const takes = 'a whole number from 1 to 100000';
  return { about, takes, default: byDefault, parse: parseLimit, loosens: (before, after) => after > before };
}

function choice<const Value extends string>(
  about: string,
  values: readonly [Value, ...Value[]],
  loose: readonly Value[],
): Setting<Value> {
  return {
    about,
    takes: values.join(' or '),
    default: values[0],
    parse: (text) => values.find((value) => value === text.trim().toLowerCase()),
    loosens: (before, after) => before !== after && loose.includes(after),
  };
}

export function commaList(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

function list(about: string, takes: string, item: RegExp, byDefault: string, least: number): Setting<string> {
  const parse = (text: string): string | undefined => {
    const items = commaList(text);
    return items.length >= least && items.every((each) => item.test(each)) ? items.join(',') : undefined;
  };
  return { about, takes, default: byDefault, parse, loosens: anyChange };
}

function path(about: string): Setting<string> {
  const parse = (text: string): string | undefined => (text === '' || isAbsolute(text) ? text : undefined);
  return { about, takes: 'an absolute path, or "" for none', default: '', parse, loosens: anyChange };
}

export const SETTINGS = {
  'archive.pace': {
    about: 'seconds between two requests where a permission opens the way',
    takes: 'seconds, from 0.1 to 86400',
    default: 10,
    parse: parseSeconds,
    loosens: (before: number, after: number) => after < before,
  } as Setting<number>,
  'archive.perHour': limit('requests an hour where a permission opens the way', 120),
  'web.perHost': limit('requests to one site in one agent session', 30),
  'web.transcriber': {
    about: 'the program that turns audio and video into text',
    takes:
      'a command line in which {file} stands for the recording and which prints the text, or "" for none',
    default: '',
    parse: (text: string) => (text.length <= 2000 ? text.trim() : undefined),
    loosens: (before: string, after: string) => after !== '' && after !== before,
  } as Setting<string>,
  'agent.kind': choice('the agent that works for you', ['claude', 'codex', 'other'], []),
  'agent.browser': choice('which runs get Chrome', ['archives', 'always'], ['always']),
  'agent.extensionIds': list(
    'the browser extensions that count as the agent',
    'extension ids (32 letters a to p), separated by commas',
    /^[a-p]{32}$/,
    CLAUDE_IN_CHROME_ID,
    1,
  ),
  'agent.browserTools': {
    ...list(
      'further prefixes of browser tools for the hook to judge',
      'prefixes such as mcp__my-browser__, separated by commas',
      /^mcp__[\w-]+__$/,
      '',
      0,
    ),
    loosens: (before: string, after: string) =>
      commaList(before).some((old) => !commaList(after).includes(old)),
  },
  'browser.raiseWindow': choice('whether a save may raise a tab that is not drawn', ['off', 'on'], ['on']),
  'downloads.dir': {
    ...path("the browser's Downloads folder, if it is not the default one"),
    loosens: () => false,
  },
};

export type SettingKey = keyof typeof SETTINGS;
type ValueOf<Key extends SettingKey> = (typeof SETTINGS)[Key]['default'];

export function isSettingKey(key: string): key is SettingKey {
  return Object.hasOwn(SETTINGS, key);
}

export function readSetting<Key extends SettingKey>(machine: Machine, key: Key): ValueOf<Key> {
  const row = machine.db.get<{ value: string }>('SELECT value FROM settings WHERE key = ?', key);
  return row ? (JSON.parse(row.value) as ValueOf<Key>) : SETTINGS[key].default;
}

/**
 * A site's limit that was as strict as the computer's took no human to set, so it may not stay
 * behind as a looser one when the computer's is tightened. Each takes the new value, then the old.
 */
const SITES_FOLLOW: Partial<Record<SettingKey, string>> = {
  'archive.pace': 'UPDATE site_limits SET seconds = max(seconds, ?) WHERE seconds >= ?',
  'archive.perHour': 'UPDATE site_limits SET per_hour = min(per_hour, ?) WHERE per_hour <= ?',
  'web.perHost': 'UPDATE site_limits SET per_session = min(per_session, ?) WHERE per_session <= ?',
};

export function writeSetting(machine: Machine, key: SettingKey, value: string | number): void {
  machine.db.transaction(() => {
    const follow = SITES_FOLLOW[key];
    if (follow) machine.db.run(follow, value, readSetting(machine, key));
    machine.db.run('INSERT OR REPLACE INTO settings VALUES (?, ?)', key, JSON.stringify(value));
  });
}
