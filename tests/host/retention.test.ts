import { expect, test } from 'vitest';
import { activityOf, sitesWithActivity } from '../../native-host/store/activity.ts';
import { tallyOf } from '../../native-host/store/ledger.ts';
import { LOG_LIFE_MS, pruneHistory, SESSION_LIFE_MS } from '../../native-host/store/retention.ts';
import { noteBrowserUse, rememberTab, tabAddress } from '../../native-host/store/sessions.ts';
import { DAY_MS } from '../../policy/pace.ts';
import { logRequest, requestsLogged } from '../rig/past-activity.ts';
import { ruleBook } from '../rig/rule-book.ts';

async function visit(book, name) {
  await book.request(`https://www.${name}.example/`);
  await book.request(`https://www.familysearch.org/${name}`);
}

function loggedAfterPruning({ machine }) {
  pruneHistory(machine);
  return activityOf(machine, undefined, 10).map(({ url }) => /old|new/.exec(url)[0]);
}

test('requests and refusals are kept for two years, whatever the calendar is set to', async () => {
  const book = ruleBook();
  await visit(book, 'old');
  book.clock.advance(LOG_LIFE_MS - DAY_MS);
  await visit(book, 'new');
  book.clock.jump(10 * LOG_LIFE_MS);
  expect(loggedAfterPruning(book)).toEqual(['new', 'new', 'old', 'old']);
  book.clock.advance(2 * DAY_MS);
  expect(loggedAfterPruning(book)).toEqual(['new', 'new']);
  expect(book.machine.db.all('SELECT domain FROM domains')).toEqual([{ domain: 'new.example' }]);
});

test('the request log is kept as long, and its groups and totals go with it', () => {
  const { machine, clock } = ruleBook();
  logRequest(machine, 'https://gone.example/');
  const { partOf } = logRequest(machine, 'https://parish.example/old', { status: 404 });
  clock.advance(2000);
  logRequest(machine, 'https://parish.example/new', { partOf });
  clock.advance(LOG_LIFE_MS - 1000);
  pruneHistory(machine);
  expect(requestsLogged(machine).map(({ url }) => url)).toEqual(['https://parish.example/new']);
  expect(sitesWithActivity(machine)).toEqual([{ site: 'parish.example', sent: 1, unseen: 0, refusals: 0 }]);
  expect(machine.db.all('SELECT requests, troubles FROM request_groups')).toEqual([
    { requests: 1, troubles: 0 },
  ]);
});

test('a session keeps its count and tabs until it has been silent for 30 days', async () => {
  const book = ruleBook();
  const { machine, clock } = book;
  const kept = () => {
    pruneHistory(machine);
    return [tallyOf(machine, 'old.example', 'one').sessionRequests, tabAddress(machine, 'one', '1')];
  };
  await visit(book, 'old');
  noteBrowserUse(machine, 'one', undefined);
  rememberTab(machine, 'one', '1', 'shown');
  clock.advance(SESSION_LIFE_MS - DAY_MS);
  await visit(book, 'new');
  clock.advance(SESSION_LIFE_MS - DAY_MS);
  expect(kept()).toEqual([1, 'shown']);
  clock.advance(2 * DAY_MS);
  expect(kept()).toEqual([0, undefined]);
});
