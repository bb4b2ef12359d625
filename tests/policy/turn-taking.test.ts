import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { asOurs, makerOf } from '../../policy/request-maker.ts';
import { TurnTaking } from '../../policy/turn-taking.ts';

const call = (url, scriptId = '1', columnNumber = 0) => ({ url, scriptId, lineNumber: 0, columnNumber });
const [LIBRARY, OURS] = [call('https://a.test/lib.js'), call(asOurs('').split('=')[1])];

describe('who has made a request', () => {
  test.each([
    ['the parser', undefined, { by: 'page' }],
    ["the page's eval", { callFrames: [call(''), LIBRARY] }, { by: 'page' }],
    [
      "the page's timer with a text",
      { callFrames: [call('')], parent: { callFrames: [LIBRARY] } },
      { by: 'page' },
    ],
    ['our probe', { callFrames: [LIBRARY, OURS] }, { by: 'us' }],
    ['a debugger', { callFrames: [call('', '7', 5)] }, { by: 'script', direct: true, place: '7:0:5' }],
    ['one past our wrapper', { callFrames: [OURS, call('')] }, { by: 'script', direct: true }],
    ['an extension', { callFrames: [call('chrome-extension://a/b.js')] }, { by: 'script', direct: true }],
    [
      "a script that calls the page's library, which waits a moment",
      { callFrames: [LIBRARY], parent: { callFrames: [LIBRARY, call('', '7', 9), call('', '7', 1)] } },
      { by: 'script', direct: false, place: '7:0:9' },
    ],
  ])('%s', (_, stack, maker) => expect(makerOf(stack)).toMatchObject(maker));
});

const PAGE = { by: 'page' };
const script = (place, direct = false) => ({ by: 'script', script: 's', place, direct });
const CLICK = { real: true, distinct: true };
const SYNTHETIC = { real: false, distinct: true };
const LATER = 60_000;

/** Plays inputs and requests, and gives for each request its turn's number: 0 is the opening, `-` none. */
function play(steps, now = LATER) {
  const taking = new TurnTaking(0);
  const turns = [taking.turn];
  return steps
    .flatMap((step) => {
      if (typeof step === 'number') now += step;
      else if (typeof step === 'function') step(taking, now);
      else if (!Array.isArray(step)) taking.input(step, now);
      else {
        const [kind, id, maker = PAGE] = step;
        const turn = taking.turnOf({ kind, id, maker }, now);
        if (turn && !turns.includes(turn)) turns.push(turn);
        return turn ? turns.indexOf(turn) : '-';
      }
      return [];
    })
    .join('');
}

describe('which requests take a turn', () => {
  const data = (id, maker) => ['data', id, maker];
  test.each([
    ["a page's polling takes none", [data('a'), 5000, data('a')], '--'],
    ['all that one click brings shares one', [CLICK, data('a'), data('b'), ['picture', 'c']], '111'],
    ['polling after it does not', [CLICK, data('a'), 2500, data('b')], '1-'],
    ['a style or an icon begins none', [CLICK, ['part', 'a'], data('b')], '-1'],
    [
      'clicks that are heard of together take one each',
      [CLICK, CLICK, data('a'), data('b'), data('c')],
      '122',
    ],
    ['typing takes one', [...Array(5).fill({ real: true, distinct: false }), data('a'), data('b')], '11'],
    ['a click that brought nothing is soon forgotten', [CLICK, 2500, data('a')], '-'],
    [
      "a script's own requests take one each",
      [data('a', script(1, true)), ['part', 'b', script(1, true)]],
      '12',
    ],
    ['and the page does not wait behind them', [data('a', script(1, true)), data('b')], '1-'],
    ["so do those through the page's library", [data('a', script(1)), data('b', script(1))], '12'],
    ['even right after a click', [CLICK, data('a'), data('b', script(1)), data('c', script(1))], '123'],
    ['or after a click that brought nothing', [CLICK, data('a', script(1)), data('b', script(1))], '12'],
    [
      "a script's click is one",
      [SYNTHETIC, data('a', script(1)), data('b', script(1)), data('c', script(2))],
      '112',
    ],
    [
      'so is a link to javascript:',
      [{ ...CLICK, runsScript: true }, data('a', script(1)), data('b', script(2))],
      '11',
    ],
    [
      'zooming into the same scan takes none',
      [['tile', 'a'], CLICK, ['tile', 'a'], ['tile', 'a', script(1)]],
      '000',
    ],
    [
      'another tiled scan takes one without any input',
      [
        ['tile', 'a'],
        ['tile', 'b'],
      ],
      '01',
    ],
    [
      'our own turn covers our own events',
      [(taking, now) => taking.beginOurs(now), SYNTHETIC, data('a'), data('b')],
      '11',
    ],
    ['an address that a script changes is an input', [(taking, now) => taking.moved(now), data('a')], '1'],
    [
      'but not in the course of a turn',
      [CLICK, data('a'), (taking, now) => taking.moved(now), data('b')],
      '11',
    ],
    [
      'a refused request takes a turn when the page tries again',
      [
        CLICK,
        data('a'),
        (taking) => taking.refused({ id: 'a' }, taking.turn),
        5000,
        data('a'),
        5000,
        data('a'),
      ],
      '12-',
    ],
  ])('%s', (_, steps, turns) => expect(play(steps)).toBe(turns));

  test('a page that clicks for itself as it starts up takes none, until the agent has acted', () => {
    expect(play([SYNTHETIC, data('a')], 100)).toBe('0');
    expect(play([(taking) => taking.agentActs(), SYNTHETIC, data('a')], 100)).toBe('1');
    expect(play([(taking, now) => taking.loaded(now), 3100, SYNTHETIC, data('a')], 100)).toBe('1');
  });

  test('a page carries 600 requests, and only as it starts', () => {
    const taking = new TurnTaking(0);
    expect(Array.from({ length: 700 }, () => taking.carries(100)).filter(Boolean)).toHaveLength(600);
    expect(new TurnTaking(0).carries(LATER)).toBe(false);
  });

  test('whatever else happens, no two fetches of a script share a turn unless it has clicked', () => {
    const noise = fc.oneof(
      fc.nat(3000),
      fc.record({ real: fc.constant(true), distinct: fc.boolean() }),
      fc.tuple(fc.constantFrom('data', 'picture', 'tile', 'part'), fc.constantFrom('a', 'b', 'c')),
    );
    const fetches = fc
      .tuple(fc.nat(1), fc.boolean())
      .map(([place, direct]) => data('x', script(place, direct)));
    fc.assert(
      fc.property(fc.array(fc.oneof(noise, fetches), { maxLength: 9 }), fc.nat(LATER), (steps, now) => {
        const turns = [...play(steps, now)];
        const scripts = steps
          .filter(Array.isArray)
          .flatMap(([, id], index) => (id === 'x' ? turns[index] : []));
        expect(new Set([...scripts, '0', '-']).size).toBe(scripts.length + 2);
      }),
      { seed: 18, numRuns: 3000 },
    );
  });
});
