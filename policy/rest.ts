import { DAY_MS, HOUR_MS } from './pace.ts';

/** `Retry-After` is honoured up to this. */
const LONGEST_REST_MS = 7 * DAY_MS;

/** A refusal of our client counts towards the next for this long. */
export const REFUSAL_COUNTS_MS = 30 * DAY_MS;
/** An address that asked for a login is not asked for again for this long. */
export const LOGIN_HOLDS_MS = DAY_MS;
/** So many addresses that ask for a login in that time rest their site. */
const LOGINS_THAT_REST = 3;

export interface ServerAnswer {
  status: number;
  /** Who asked: our own fetcher or downloader, or the agent's own tool or browser. */
  client: 'own' | 'agent';
  retryAfter?: string | undefined;
  /** The answer is a check for a human, which is no refusal. */
  humanCheck?: boolean;
  /** How many of the site's addresses have lately asked our client for a login, this one included. */
  logins?: number;
}

export interface Rest {
  ms: number;
  /** The site turned our own client away. A second time, on a later day within a month, closes it. */
  refusesClient: boolean;
}

/** `Retry-After` is a number of seconds or a date; `answeredAt` is when the answer came, in epoch ms. */
function retryAfterMs(header: string, answeredAt: number, parseDate: (text: string) => number): number {
  if (/^\d+$/.test(header)) return 1000 * Number(header);
  const until = /[a-z]{3}/i.test(header) ? parseDate(header) : NaN;
  return until > answeredAt ? until - answeredAt : HOUR_MS;
}

/** How long an answer rests the site, if it does. */
export function restAfter(
  answer: ServerAnswer,
  answeredAt: number,
  parseDate: (text: string) => number,
): Rest | undefined {
  const { status, client } = answer;
  if (status === 429 || status === 503) {
    const ms = retryAfterMs(answer.retryAfter?.trim() ?? '', answeredAt, parseDate);
    return { ms: Math.min(ms, LONGEST_REST_MS), refusesClient: false };
  }
  if (status === 401 && (answer.logins ?? 0) >= LOGINS_THAT_REST)
    return { ms: LOGIN_HOLDS_MS, refusesClient: false };
  if (status !== 403 || answer.humanCheck) return undefined;
  return client === 'own' ? { ms: DAY_MS, refusesClient: true } : { ms: HOUR_MS, refusesClient: false };
}
