import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { awaitSlot } from '../../native-host/admission/admission.ts';
import { activityOf } from '../../native-host/store/activity.ts';
import { cancelSlot, claimSlot, redeemTicket, settleSlot } from '../../native-host/store/ledger.ts';
import { storeSiteLimits } from '../../native-host/store/site-limits.ts';
import { learnFromAnswer, unblock } from '../../native-host/store/rests.ts';
import { worded } from '../../policy/advice.ts';
import { parseAddress } from '../../policy/address.ts';
import { DAY_MS, HOUR_MS } from '../../policy/pace.ts';
import { steadyTime } from '../../policy/steady-clock.ts';
import { ruleBook } from '../rig/rule-book.ts';

const SITE = 'parish.example';
const PAGE = `https://${SITE}/book/1`;
const PACED = 'https://www.portafontium.eu/register/1';

async function repeat(times, work) {
  const results = [];
  for (let turn = 0; turn < times; turn++) results.push(await work());
  return results;
}

describe('pace and limits', () => {
  test('slots are 10 s apart up to 30 s ahead, and busy reserves nothing', async () => {
    const book = ruleBook();
    const verdicts = (await repeat(6, () => book.reserve(PACED))).map(({ verdict }) => verdict);
    expect(verdicts.map(({ waitMs, code }) => waitMs ?? code)).toEqual([
      0,
      10_000,
      20_000,
      30_000,
      'busy',
      'busy',
    ]);
    expect(worded(verdicts[5].advice)).toContain('Try again in 10 s');
    book.clock.advance(10_000);
    expect(book.verdict(PACED).waitMs).toBe(30_000);
  });

  test('the downloader waits out any pace and has no session limit', async () => {
    const book = ruleBook();
    book.give(SITE, 'slow');
    const admissions = await repeat(40, () => book.reserve(PAGE, 'download'));
    expect(admissions.at(-1).verdict).toMatchObject({ code: 'pace', waitMs: 390_000 });
  });

  test('a permission opens the way to 120 an hour', async () => {
    const book = ruleBook();
    book.give(SITE, 'slow');
    await repeat(120, () => book.request(PAGE, 'download'));
    const verdict = book.verdict(PAGE, 'download');
    expect(verdict).toMatchObject({ code: 'hourly-limit', retryInMs: HOUR_MS - 1_190_000 });
    book.clock.advance(verdict.retryInMs);
    expect(book.code(PAGE, 'download')).toBe('ok');
  });

  test('fetches and opens of a whole domain count together: 6 s apart after 12, refused after 30', async () => {
    const book = ruleBook();
    let turn = 0;
    const verdicts = await repeat(31, () =>
      book.request(`https://a${turn}.${SITE}/`, turn++ % 2 ? 'fetch' : 'browser'),
    );
    expect(verdicts.map(({ waitMs, code }) => waitMs ?? code)).toEqual([
      ...Array(12).fill(0),
      ...Array(18).fill(6000),
      'session-limit',
    ]);
    expect(worded(verdicts[12].advice)).toContain('strom media fetch');
    storeSiteLimits(book.machine, SITE, { perSession: 31 });
    expect(book.code(PAGE)).toBe('pace');
    book.requester.session = 'two';
    expect(book.code(PAGE)).toBe('ok');
  });

  test('the terms of a forbidden site may be read three times a day', async () => {
    const book = ruleBook();
    const terms = 'https://www.familysearch.org/en/legal/terms';
    expect((await repeat(4, () => book.request(terms))).map(({ code }) => code)).toEqual([
      ...Array(3).fill('terms-page'),
      'terms-limit',
    ]);
    book.clock.advance(DAY_MS);
    expect([book.code(terms), book.code(terms, 'browser')]).toEqual(['terms-page', 'forbidden']);
  });

  test('a ticket is redeemed once, and only for its page', async () => {
    const book = ruleBook();
    const { slot } = await book.reserve(PAGE, 'browser');
    claimSlot(book.machine, slot, 'ticket');
    const redeem = (url) => redeemTicket(book.machine, SITE, parseAddress(url));
    expect([redeem(`${PAGE}0`), redeem(PAGE), redeem(PAGE)]).toEqual([undefined, slot, undefined]);
  });

  test('a rule that closes while a request waits takes its slot back', async () => {
    const book = ruleBook();
    await book.request(PACED);
    const { slot } = await book.reserve(PACED);
    book.give('portafontium.eu', 'manual');
    const outcome = await awaitSlot(book.requester, { url: PACED, way: 'fetch' }, slot, { as: 'sent' });
    expect(outcome.code).toBe('manual-only');
    expect(
      activityOf(book.machine, undefined, 10)
        .map(({ code }) => code)
        .sort(),
    ).toEqual(['manual-only', 'ok']);
  });

  test('no interleaving of requests, delays and clock jumps beats the pace', async () => {
    const step = fc.tuple(
      fc.constantFrom('ask', 'ask', 'try', 'try', 'try', 'drop', 'answer', 'pass', 'pass', 'jump'),
      fc.nat(25_000),
    );
    const book = ruleBook();
    let departures = 0;
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 60 }), async (steps) => {
        book.machine.db.run('DELETE FROM ledger');
        const [waiting, flying, left] = [[], [], []];
        for (const [what, n] of steps) {
          const slot = waiting[n % waiting.length];
          book.requester.session = `session ${n}`;
          if (what === 'ask')
            waiting.push(...[(await book.reserve(PACED, n % 2 ? 'fetch' : 'browser')).slot].filter(Boolean));
          if (what === 'pass') book.clock.advance(n);
          if (what === 'jump') book.clock.jump((n - 12_500) * 1000);
          if (what === 'answer' && flying.length > 0) settleSlot(book.machine, flying.pop(), 200);
          if (what === 'drop' && slot) cancelSlot(book.machine, waiting.splice(waiting.indexOf(slot), 1)[0]);
          if (
            what === 'try' &&
            slot &&
            claimSlot(book.machine, slot, ['sent', 'in-flight', 'ticket'][n % 3]) === 0
          ) {
            flying.push(...waiting.splice(waiting.indexOf(slot), 1));
            left.push(book.clock.read().monotonic);
          }
        }
        departures += left.length;
        left.slice(1).forEach((time, index) => expect(time - left[index]).toBeGreaterThanOrEqual(10_000));
      }),
      { seed: 3, numRuns: 150 },
    );
    expect(departures).toBeGreaterThan(300);
  });
});

describe('rests', () => {
  test.each([
    [{ status: 429, client: 'agent' }, HOUR_MS],
    [{ status: 503, client: 'own', retryAfter: '120' }, 120_000],
    [{ status: 429, client: 'own', retryAfter: 'Thu, 01 Jan 2026 00:10:00 GMT' }, 600_000],
    [{ status: 429, client: 'own', retryAfter: 'soon' }, HOUR_MS],
    [{ status: 429, client: 'own', retryAfter: '9'.repeat(400) }, 7 * DAY_MS],
    [{ status: 401, client: 'own', logins: 1 }, undefined],
    [{ status: 401, client: 'own', logins: 3 }, DAY_MS],
    [{ status: 403, client: 'own' }, DAY_MS],
    [{ status: 403, client: 'own', humanCheck: true }, undefined],
    [{ status: 403, client: 'agent' }, HOUR_MS],
    [{ status: 403, client: 'agent', humanCheck: true }, undefined],
    [{ status: 404, client: 'own' }, undefined],
  ])('after answer %#', (answer, ms) => {
    const book = ruleBook();
    learnFromAnswer(book.machine, SITE, answer);
    expect(book.verdict(PAGE).retryInMs).toBe(ms);
    book.clock.advance(ms ?? 0);
    expect(book.code(PAGE)).toBe('ok');
  });

  test('a refusal of our client on a later day closes the site until the human lifts it', () => {
    const book = ruleBook();
    const refuse = () => learnFromAnswer(book.machine, SITE, { status: 403, client: 'own' });
    refuse();
    refuse();
    expect(book.code(PAGE)).toBe('resting');
    book.clock.advance(DAY_MS);
    refuse();
    book.clock.advance(100 * DAY_MS);
    expect(book.verdict(PAGE, 'browser')).toMatchObject({ code: 'refused-client', tier: 'forbidden' });
    unblock(book.machine, SITE);
    expect(book.verdict(PAGE)).toMatchObject({ code: 'ok', tier: 'unknown' });
  });

  test.each([-365 * DAY_MS, 365 * DAY_MS])(
    'a calendar that jumps by %d ms neither ends nor stretches one',
    (jump) => {
      const book = ruleBook();
      learnFromAnswer(book.machine, SITE, { status: 429, client: 'agent' });
      book.clock.jump(jump);
      expect(book.verdict(PAGE).retryInMs).toBe(HOUR_MS);
    },
  );

  test('time runs on through sleep and a restart, and never backwards', () => {
    const anchor = { wall: 1e9, monotonic: 5000, uptime: 5000, boot: 'a', steady: 100 };
    expect(steadyTime(anchor, { ...anchor, uptime: 65_000 })).toBe(58_100);
    expect(steadyTime(anchor, { wall: 1e9 + 9000, monotonic: 10, uptime: 10, boot: 'b' })).toBe(9100);
    expect(steadyTime(anchor, { wall: 0, monotonic: 10, uptime: 10, boot: 'b' })).toBe(110);
  });
});
