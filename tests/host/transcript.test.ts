import { describe, expect, test } from 'vitest';
import { BROWSER_TOOL_PREFIX, browserToolOf, TOOL_KINDS } from '../../native-host/agent/browser-tools.ts';
import { judgeStored } from '../../native-host/admission/judge.ts';
import { retryTime } from '../../native-host/run/account-limit.ts';
import { temporaryRefusalIn } from '../../native-host/run/temporary-refusals.ts';
import { Transcript } from '../../native-host/run/transcript.ts';
import { withheldTools } from '../../native-host/run/withheld-tools.ts';
import { bookSlot } from '../../native-host/store/ledger.ts';
import { storeSiteLimits } from '../../native-host/store/site-limits.ts';
import { learnFromAnswer } from '../../native-host/store/rests.ts';
import { noteBrowserUse, rememberTab, sessionOfTab } from '../../native-host/store/sessions.ts';
import { worded } from '../../policy/advice.ts';
import { failureOf, failureOfVerdict } from '../../protocol/errors.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import { scratchDesk } from '../rig/desk.ts';
import { saying } from '../rig/saying.ts';

const SAVE = 'mcp__strom-guard__save';
const PAGE = 'mcp__claude-in-chrome__get_page_text';
const refused = (code, tool = SAVE, hint = '') => [
  tool,
  JSON.stringify({ status: 'error', code, hint }),
  true,
];
const saved = [SAVE, '{"image":"40"}', false];
const waited = ['mcp__strom-guard__wait', '{}', false];
const check = refused('human-check', SAVE, "strom task wait T1 --check 'https://fara.example/?p=1'");

function transcriptOf(calls) {
  const transcript = new Transcript([]);
  const read = (type, part) => transcript.read(JSON.stringify({ type, message: { content: [part] } }));
  calls.forEach(([name, text, failed, input = {}], index) => {
    const id = String(index);
    read('assistant', { type: 'tool_use', id, name, input });
    read('user', {
      type: 'tool_result',
      tool_use_id: id,
      content: [{ type: 'text', text }],
      is_error: failed,
    });
  });
  return transcript;
}

describe('what time or a new session cures is known by its code, and by its words alone', () => {
  const bothWays = ({ code, message, hint }) =>
    [`strom (${code}): …`, `${message} ${worded(hint)}`].map(temporaryRefusalIn);

  test.for([
    ['session-limit', 'session-limit', { perSession: 1 }],
    ['hourly-limit', 'hourly-limit', { perHour: 1 }],
    ['busy', 'pace', { seconds: 600 }],
    ['resting', 'resting', {}],
  ])('%s, whose advice is to leave the task open', ([code, hindrance, limits]) => {
    const { machine, requester } = scratchDesk();
    const judged = () =>
      judgeStored({ ...requester, session: 'one' }, { url: 'https://fara.example/', way: 'browser' });
    storeSiteLimits(machine, 'fara.example', limits);
    bookSlot(machine, judged(), { state: 'sent', kind: 'page', session: 'one' });
    if (code === 'resting') learnFromAnswer(machine, 'fara.example', { status: 429, client: 'agent' });

    const refusal = failureOfVerdict(judged());
    expect(refusal).toMatchObject({ code, hint: saying(/task (?:stays )?open/) });
    expect(bothWays(refusal)).toEqual([hindrance, hindrance]);
  });

  test.for([
    ['not-painted', refuse.covered()],
    ['tab-closed', refuse.tabClosed()],
    ['resting', refuse.answered('tile', 'https://fara.example/1', 429)],
    ['pace', refuse.running()],
    ['tab-closed', refuse.tabClosed()],
    [undefined, refuse.unknownViewer()],
    [undefined, refuse.answered('image', 'https://fara.example/1', 403)],
  ])('a save that ends in %s', ([hindrance, error]) => {
    expect(bothWays(failureOf(error))).toEqual([hindrance, hindrance]);
  });
});

test.for([
  ['a limit, also if the agent then sets a wait', [refused('session-limit'), waited], 'temporary'],
  [
    'a limit, though an image that was filed is given',
    [refused('session-limit'), saved, waited],
    'temporary',
  ],
  ['the end of a range that the shell had no time for', [refused('out-of-time'), waited], 'temporary'],
  ['a hidden tab, though another image came', [refused('tab-hidden'), saved], 'temporary'],
  ["the agent's own reason, once the pace is overcome", [refused('busy'), saved, waited], 'lasting'],
  ['a viewer that is unknown, after a rest', [refused('resting'), refused('unknown-viewer')], 'lasting'],
  [
    'the same, though another source rests',
    [refused('unknown-viewer'), refused('resting', 'WebFetch')],
    'lasting',
  ],
  ['nothing, once a mistake is mended', [refused('wrong-position'), saved], undefined],
  ['nothing that a page says', [[PAGE, `${'Births. '.repeat(20)}strom (resting): no`, false]], undefined],
  [
    'nothing that a note quotes',
    [['Bash', 'strom (resting):', false, { command: 'strom task note T1 "media save"' }]],
    undefined,
  ],
  ['a check for a human', [check, ['mcp__claude-in-chrome__tabs_context_mcp', '', false]], 'human-check'],
  [
    'no check that has ended by itself',
    [
      [PAGE, ...check.slice(1)],
      [PAGE, 'Births', false],
    ],
    undefined,
  ],
  ['a check before the images, though a page can be read', [check, [PAGE, 'Births', false]], 'human-check'],
  [
    'images left to the human, though a limit follows',
    [refused('unknown-viewer'), waited, refused('session-limit')],
    'lasting',
  ],
  [
    'a limit, on the second try of a save',
    [refused('paged-on'), refused('session-limit'), waited],
    'temporary',
  ],
])('in the way stood %s', ([, calls, kind]) => {
  expect(transcriptOf(calls).obstacles.last?.kind).toBe(kind);
});

test('a reset that lies in the past is tried ever more slowly', () => {
  expect([1, 2, 3, 20].map((inARow) => retryTime(0, 5000, inARow) - 5000)).toEqual([
    1000, 4000, 16_000, 600_000,
  ]);
});

test('a banned tool is withheld under every prefix that the hook knows', () => {
  const others = ['mcp__mine__'];
  const withheld = withheldTools({ otherBrowsers: others, unattended: false, withBrowser: false });
  const words = ['mine', ...BROWSER_TOOL_PREFIX.replaceAll('mcp__', '').match(/[a-z]+(?:[-_][a-z]+)*/gi)];
  const starts = ['mcp__', ...words.flatMap((relay) => [`mcp__${relay}__`, `mcp__${relay}__mcp__`])];
  const names = starts.flatMap((start) =>
    words.flatMap((server) => TOOL_KINDS.banned.map((tool) => `${start}${server}__${tool}`)),
  );
  const banned = names.filter((name) => browserToolOf(name, () => others)?.kind === 'banned');

  expect(banned).toContain('mcp__remote-devices__mcp__mine__browser_batch');
  expect(withheld.sort()).toEqual(banned.sort());
});

test('a tab counts towards the session that named it, until that has fallen silent', () => {
  const { machine, clock } = scratchDesk();
  noteBrowserUse(machine, 'first', undefined);
  rememberTab(machine, 'first', '7', 'https://fara.example/');
  clock.advance(1000);
  noteBrowserUse(machine, 'second', undefined);
  expect(sessionOfTab(machine, '7').id).toBe('first');
  clock.advance(10 * 60_000);
  expect(sessionOfTab(machine, '7').id).toBe('second');
});
