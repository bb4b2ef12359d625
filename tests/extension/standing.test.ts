import { describe, expect, test } from 'vitest';
import { addressHint } from '../../extension/capture/address-hint.ts';
import { WEIGHTS } from '../../extension/capture/probe/controls/control.ts';
import { doubtedTotal, followedOf, hintAgainst, standingOf } from '../../extension/capture/standing.ts';
import { positionInAddress } from '../../policy/address-forms.ts';

const says = (position, count, weight = 'counted') => ({
  book: String(count),
  position,
  count,
  label: '',
  weight: WEIGHTS[weight],
  mayBeLabel: false,
});

/** A viewer that gives each of its leaves a position. */
function showing(count, ...positions) {
  const leaves = positions.map((position) => ({
    place: { book: 'manifest', position, count, label: String(position - 2) },
  }));
  return { kind: 'scan', picture: leaves[0], leaves };
}

describe("the page's word beside a picture's own position", () => {
  test.for([
    ['agrees', showing(12, 4), says(4, 12), undefined],
    ['names the facing leaf', showing(12, 4, 5), says(5, 12), undefined],
    ["is the picture's label", showing(12, 4), says(2, 12), undefined],
    ['counts the spreads', showing(12, 6, 7), says(3, 6), undefined],
    ['may be a label', showing(12, 4), says(7, 12, 'hint'), undefined],
    ['names another image', showing(12, 4), says(5, 12), 5],
    ['counts a book of which the viewer holds three images', showing(3, 2), says(40, 300), 40],
    ['calls another an image, whatever it counts', showing(12, 4), says(3, 11, 'image'), 3],
  ])('%s', ([, choice, statement, dissent]) =>
    expect(standingOf(choice, [statement])).toMatchObject({
      position: choice.picture.place.position,
      dissent,
    }),
  );
});

describe('"Page 2 of 10"', () => {
  const page = { ...says(2, 10), mayBeLabel: true };
  const bare = { kind: 'scan', picture: {} };

  test.for([
    ['alone', bare, [], undefined, true],
    ['twice', bare, [page], undefined, true],
    ['in a book of 10', bare, [], 10, false],
    ['in a book of 8', bare, [], 8, true],
    ['beside a whole list', bare, [says(2, 10, 'list')], undefined, false],
    ['beside a shorter list', bare, [says(2, 5, 'list')], undefined, true],
    ['beside a strip that may begin anywhere', bare, [says(2, 10, 'hint')], undefined, true],
    ["beside the picture's own position", showing(10, 2), [], undefined, false],
  ])('%s', ([, choice, others, count, mayBeLabel]) =>
    expect(standingOf(choice, [page, ...others], count)).toMatchObject({
      position: 2,
      dissent: undefined,
      mayBeLabel,
    }),
  );

  test.for([
    ['alone', [], undefined, 10],
    ['twice', [page], undefined, 10],
    ['in a book of 10', [], 10, undefined],
    ['in a book of 8', [], 8, 10],
    ['in a book of 12', [], 12, 10],
    ['beside a whole list', [says(2, 10, 'list')], undefined, undefined],
    ['beside as many thumbnails', [says(2, 10, 'hint')], undefined, undefined],
    ['beside as many thumbnails, in a book of 12', [says(2, 10, 'hint')], 12, 10],
    ['beside as many thumbnails, marked elsewhere', [says(4, 10, 'hint')], undefined, 10],
    ['beside more thumbnails', [says(2, 12, 'hint')], undefined, 10],
  ])('picks an image or is doubted: %s', ([, others, count, total]) => {
    const statements = [page, ...others];
    expect(doubtedTotal(standingOf(bare, statements, count), bare, statements)).toBe(total);
  });

  test('is contradicted by a longer list, which leads once the count is recorded', () => {
    const statements = [page, says(4, 12, 'list')];
    expect(standingOf(bare, statements)).toMatchObject({ position: 2, dissent: 4 });
    expect(standingOf(bare, statements, 12)).toMatchObject({
      position: 4,
      dissent: undefined,
      mayBeLabel: false,
    });
  });

  test('is no position in a book of 12, and still tells its scans apart', () => {
    const stated = standingOf(bare, [page], 12);
    expect([stated, followedOf(stated, bare, [page]).position]).toEqual([undefined, 2]);
  });
});

test('a list with no marked entry can open a scan, and numbers none', () => {
  expect(standingOf({ kind: 'nothing' }, [says(0, 12, 'list')])).toMatchObject({ position: 0, count: 12 });
  expect(standingOf({ kind: 'scan', picture: {} }, [says(0, 12, 'list')])).toBeUndefined();
});

test('a strip of five thumbnails speaks against image 2, and not against image 40', () =>
  expect([2, 3, 40].map((position) => hintAgainst(position, [says(3, 5, 'hint')]))).toEqual([
    3,
    undefined,
    undefined,
  ]));

test('two hints that differ refuse both numbers, unless one names an image', () => {
  const [list, heading] = [says(4, 12, 'hint'), says(3, undefined, 'guess')];
  const against = (...statements) => [3, 4].map((position) => hintAgainst(position, statements));
  expect(against(list, heading)).toEqual([4, 3]);
  expect(against(list, says(3, 17, 'hint'))).toEqual([4, 3]);
  expect(against(list, { ...heading, namesImage: true })).toEqual([undefined, 3]);
});

test.for([
  [['/book#page/40/mode/1up'], [40]],
  [['/book?seq=40'], [40]],
  [['/book#?cv=39'], [40]],
  [['/book?seq=1#page/40'], [40]],
  [['/book?seq=12', '/book?seq=40'], [12]],
  [['/book/f3a9', '/book?seq=40'], [40]],
  [['/book#page/4/image/7', '/book?page=3'], []],
])('the hint in %j', ([addresses, positions]) =>
  expect(addressHint(...addresses).map(({ position }) => position)).toEqual(positions),
);

test.for([
  ['https://archive.example/show?tx_dlf%5Bid%5D=7&tx_dlf%5Bpage%5D=16&cHash=1', 16],
  ['https://archive.example/en/jednostka/-/jednostka/3370044#scan4', 4],
  ['https://archive.example/pragapublica/permalink?xid=5A1B&scan=120#scan120', 120],
  ['https://digi.ceskearchivy.cz/cs/4215/37', 37],
  ['https://archive.example/view?scan=58213', undefined],
  ['https://archive.example/view?page=3', undefined],
])('the position in %s', ([url, position]) => expect(positionInAddress(url)).toBe(position));
