import { describe, expect, test } from 'vitest';
import { chooseScan } from '../../extension/capture/choice.ts';
import { ScanHistory } from '../../extension/capture/scan-history.ts';

const picture = (key, more = {}) => ({
  ...{ viewer: 'image', kind: 'whole', state: 'shown', key },
  ...{ width: 3000, height: 2000, area: 250_000, ...more },
  box: { width: Math.sqrt((more.area ?? 250_000) * 1.5), height: Math.sqrt((more.area ?? 250_000) / 1.5) },
  ...more,
});

const leaf = (position, more) =>
  picture(String(position), { place: { book: 'book', position, count: 12, label: '' }, ...more });

describe('which picture is the scan', () => {
  const thumbnail = picture('thumb', { width: 300, height: 200 });
  const unknown = picture('', { kind: 'unknown', width: 0, height: 0 });
  test.for([
    ['the largest on the page', [picture('b', { area: 140_000 }), picture('a')], 'scan', 'a'],
    ['not one of two within 60%', [picture('a'), picture('b', { area: 150_000 })], 'two-scans', 'a'],
    [
      'nor a fold-out beside its leaf',
      [picture('a'), picture('b', { area: 80_000, box: { width: 196, height: 408 } })],
      'two-scans',
      'a',
    ],
    ['the first leaf of a spread', [leaf(5), leaf(4, { area: 30_000 })], 'scan', '4'],
    ['not one of two at the same position', [leaf(4), leaf(4, { key: 'b' })], 'two-scans', '4'],
    ['nor a leaf beside a picture with no position', [leaf(4), picture('b')], 'two-scans', '4'],
    ['the same file shown twice', [picture('a'), picture('a')], 'scan', 'a'],
    [
      'not a banner',
      [picture('banner', { width: 1920, height: 400, area: 400_000 }), picture('a')],
      'scan',
      'a',
    ],
    ['not a large file shown small', [picture('a', { area: 20_000 })], 'thumbnail', 'a'],
    [
      'not a lesser picture beside a blown-up thumbnail',
      [thumbnail, picture('a', { area: 60_000 })],
      'thumbnail',
      'thumb',
    ],
    [
      'not an illustration beside an unknown viewer',
      [unknown, picture('a', { area: 200_000 })],
      'unknown-viewer',
      '',
    ],
    ['the picture under a canvas for marks', [unknown, picture('a')], 'scan', 'a'],
    [
      'none while a rival still loads',
      [picture('a'), picture('b', { state: 'loading', width: 0 })],
      'loading',
      'b',
    ],
    ['none on an empty page', [], 'nothing', undefined],
  ])('%s', ([, pictures, kind, key]) => {
    const choice = chooseScan(pictures);
    expect([choice.kind, choice.picture?.key]).toEqual([kind, key]);
  });
});

/** A page opened at `/1`, perhaps still `'loading'`. Each step is a pause in ms, `'click'`, an address, or what is shown and where. */
function after(...steps) {
  const history = new ScanHistory(['/1']);
  history.loaded = steps[0] !== 'loading';
  let now = 0;
  for (const step of steps) {
    if (typeof step === 'number') now += step;
    else if (step === 'loading') continue;
    else if (step === 'click') history.input();
    else if (typeof step === 'string') history.addressChanged(step, now);
    else {
      const place = step.at && { book: 'book', position: step.at, count: 300, label: '' };
      history.sees(chooseScan(step.pictures), step.pictures, place, now);
    }
  }
  const { picture: shown, addresses, position, left } = history.current;
  return { key: shown.key, addresses: [...addresses], position, left };
}
const show = (key, at, more) => ({ pictures: [picture(key, more)], at });
const loading = (key, at) => show(key, at, { state: 'loading', width: 0, height: 0 });
const preview = (key) => show(key, undefined, { width: 1200, height: 800 });

describe('whose address it is', () => {
  test.for([
    ['the first scan under it', [show('a')], 'a', ['/1']],
    ['a viewer names its scan a moment later', [show('a'), 500, '/1?zoom=2'], 'a', ['/1', '/1?zoom=2']],
    ['the address is rewritten before the scan comes', ['/one', show('a')], 'a', ['/1', '/one']],
    ['the layout shifts while the page loads', ['loading', show('b'), 50, show('a')], 'a', ['/1']],
    ['but a click then is a turn', ['loading', show('a'), 'click', show('b')], 'b', []],
    ['a scan paged to owns none', [show('a'), 'click', show('b')], 'b', []],
    ['nor when a script pages', [show('a'), 100, show('b')], 'b', []],
    ['nor the first one, come back to', [show('a'), 'click', show('b'), 'click', show('a')], 'a', []],
    ['the old scan does not own the next address', [show('a'), 'click', '/2'], 'a', ['/1']],
    ['nor when a script changes it later', [show('a'), 5000, '/2'], 'a', ['/1']],
    ['the next scan does', [show('a'), 'click', '/2', show('b')], 'b', ['/2']],
    ['also when it comes before its address', [show('a'), 'click', show('b'), 50, '/2'], 'b', ['/2']],
    ['paged on before the first had loaded', [loading('a'), 'click', show('b')], 'b', []],
    ['a click on a cookie notice while it loads', [loading('a'), 'click', show('a')], 'a', ['/1']],
    ['a preview is swapped for the scan', [preview('a-small'), 9000, loading('a'), show('a')], 'a', ['/1']],
    ['but not after a click', [preview('a-small'), 'click', show('b')], 'b', []],
    ['nor for another shape', [preview('a-small'), show('b', undefined, { height: 3000 })], 'b', []],
    [
      'the scan loads after a lesser picture',
      [
        show('art', undefined, { area: 60_000 }),
        900,
        { pictures: [picture('art', { area: 60_000 }), picture('a')] },
      ],
      'a',
      ['/1'],
    ],
    ['hidden for a moment, it is the same showing', [show('a'), { pictures: [] }, show('a')], 'a', ['/1']],
  ])('%s', ([, steps, key, addresses]) => expect(after(...steps)).toMatchObject({ key, addresses }));
});

describe('whose position it is', () => {
  test('the old scan never takes the next number', () => {
    expect(after(show('a', 40), 'click', show('a', 41))).toMatchObject({
      key: 'a',
      position: 40,
      left: true,
    });
    expect(after(show('a', 40), 'click', show('a', 41), show('b', 41))).toMatchObject({
      position: 41,
      left: false,
    });
  });

  test('the next scan never takes the old number', () => {
    const early = [show('a', 40), 'click', show('b', 40), show('b', 40)];
    expect(after(...early).position).toBeUndefined();
    expect(after(...early, show('b', 41))).toMatchObject({ key: 'b', position: 41, left: false });
  });

  test('nor when the number was in doubt as it came', () =>
    expect(after(show('a', 40), 'click', show('b'), show('b', 40)).position).toBeUndefined());

  test('a scan takes no number that first appears after a click', () =>
    expect(after(show('a'), 'click', show('a', 41)).position).toBeUndefined());

  test('there and back is seen though the other scan never loaded', () => {
    expect(after(show('a', 40), 3000, loading('', 41), show('a', 40))).toMatchObject({
      position: 40,
      addresses: [],
    });
  });
});

test("the viewer's own name for its first book takes the place of the counter's, once", () => {
  const history = new ScanHistory(['/book']);
  const named = ['12', 'volume 1', 'volume 2', '12'].map((book) => {
    history.sees({ kind: 'nothing' }, [], { book, position: 1, count: 12, label: '' }, 0);
    return history.firstBook;
  });
  expect(named).toEqual(['12', 'volume 1', 'volume 1', 'volume 1']);
});
