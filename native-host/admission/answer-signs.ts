import { isHumanCheckAnswer, isHumanCheckPage } from '../../policy/human-check.ts';
import { reservationIn, reservationInPage } from '../../policy/reservation.ts';
import type { Reservation } from '../../policy/reservation.ts';
import { peek, readUpTo } from '../net/http-client.ts';
import type { Reply } from '../net/http-client.ts';

/** So much of a page holds its head, or shows it to be a check. */
const START_BYTES = 100_000;

/** Whether the answer is a check for a human. Only a 403 is looked into, which uses its body up. */
export async function isChallenge(reply: Reply): Promise<boolean> {
  if (isHumanCheckAnswer(reply.status, (name) => reply.header(name))) return true;
  if (reply.status !== 403) return false;
  const start = await readUpTo(reply, START_BYTES).catch(() => '');
  return isHumanCheckPage(start.toString('latin1'));
}

/** The reservation in an answer's headers, or in the head of its page. The body stays whole. */
export async function reservationOf(reply: Reply): Promise<Reservation | undefined> {
  const byHeader = reservationIn((name) => reply.headerLines(name));
  if (byHeader || !/html/i.test(reply.header('content-type') ?? '')) return byHeader;
  const hasHead = (start: string): boolean => start.length >= START_BYTES || /<\/head>|<body/i.test(start);
  return reservationInPage((await peek(reply, hasHead)).slice(0, START_BYTES));
}
