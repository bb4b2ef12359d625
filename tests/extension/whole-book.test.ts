import { expect, test } from 'vitest';
import { WEIGHTS } from '../../extension/capture/probe/controls/control.ts';
import { standingOf } from '../../extension/capture/standing.ts';
import { checkWholeBook, partInDoubt } from '../../extension/capture/whole-book.ts';

const says = (position, count, weight = 'image', more = {}) => ({
  ...{ book: String(count), position, count, label: '' },
  ...{ weight: WEIGHTS[weight], mayBeLabel: false, ...more },
});
const own = (count, more = {}) => ({ book: 'file', position: 2, count, label: '', ...more });
const LOOSE = { oftenPart: true };

function verdict(place, statements, order) {
  const picture = { place };
  const choice = { kind: 'scan', picture, leaves: [picture] };
  const viewer = { choice, statements, stated: standingOf(choice, statements, order.count) };
  try {
    checkWholeBook(viewer, order);
  } catch (error) {
    return error.code;
  }
  return partInDoubt(viewer, order) === undefined ? 'whole' : 'doubted';
}

test.for([
  ['nine images', own(9), [], {}, 'doubted'],
  ['ten images', own(10), [], {}, 'whole'],
  ['nine, as recorded', own(9), [], { count: 9 }, 'whole'],
  ['a PDF of 60', own(60, LOOSE), [], {}, 'doubted'],
  ['a PDF of 61', own(61, LOOSE), [], {}, 'whole'],
  ['a PDF of 60, in a book of 62', own(60, LOOSE), [], { count: 62 }, 'whole'],
  ['a PDF of 60, in a book of 300', own(60, LOOSE), [], { count: 300 }, 'wrong-position'],
  ['a PDF that an offset places', own(5, LOOSE), [], { count: 300, number: '41', position: 2 }, 'whole'],
  ['three, and the page counts 300 alike', own(3), [says(2, 300)], {}, 'whole'],
  ['three, beside 300 unmarked thumbnails', own(3), [says(0, 300, 'list')], {}, 'doubted'],
  ['the same in a book of 300', own(3), [says(0, 300, 'list')], { count: 300 }, 'wrong-position'],
  ['a lightbox of 24', undefined, [says(2, 24, 'counted', LOOSE)], {}, 'doubted'],
  ['"Image 2 of 24" in a book of 300', undefined, [says(2, 24)], { count: 300 }, 'wrong-position'],
  ['the first 24 thumbnails of 300', undefined, [says(2, 24, 'list')], { count: 300 }, 'whole'],
  ['24 hits', undefined, [says(2, 24, 'counted', { countsHits: true })], {}, 'wrong-position'],
  [
    '24 thumbnails that may begin anywhere',
    undefined,
    [says(2, 24, 'hint', { mayBePart: true })],
    {},
    'doubted',
  ],
  ['no word on the book', undefined, [], { count: 300 }, 'whole'],
])('%s', ([, place, statements, order, expected]) =>
  expect(verdict(place, statements, order)).toBe(expected),
);
