import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { numbersInOrder, typedImages } from '../../native-host/research/input.ts';
import { imageOnPage, pageOfImage } from '../../policy/image-link.ts';
import {
  compareNumbers,
  formatNumbers,
  imageNumber,
  MAX_IMAGES,
  parseNumbers,
} from '../../policy/image-number.ts';
import { StromError } from '../../protocol/errors.ts';

const SEEDED = { seed: 1784, numRuns: 1000 };
const number = fc
  .tuple(fc.integer({ min: 0, max: 60 }), fc.constantFrom('', '', '', 'a', 'b'))
  .map((parts) => parts.join(''));

describe('ranges', () => {
  it.each([
    ['B1:40–45', '40 41 42 43 44 45'],
    ['B1: 40, 42-44', '40 42 43 44'],
    ['b0001:9A;040', '9a 40'],
    ['B1:40 - 41 43..44,', '40 41 43 44'],
    ['B1:40\u00a0—\u00a041', '40 41'],
    ['B1:7,7,6-7', '6 7'],
  ])('reads %s', (typed, numbers) => {
    expect(typedImages(typed)).toEqual({ book: 1, numbers: numbers.split(' ') });
  });

  it.each([
    ['B1:45-40', /runs backwards/],
    ['B1:1-2001', /more than 2000/],
    ['B1:1-1500,2000-2600', /more than 2000/],
    ['B1:1-999999', /more than 2000/],
    ['B1:', /no image number/],
    ['B1:40-', /no image number/],
    ['B1:-3', /no image number/],
    ['B1:4.5', /no image number/],
    ['B1:9a-9c', /no image number/],
    ['40-45', /no book id/],
  ])('refuses %s', (typed, cause) => {
    expect(() => typedImages(typed)).toThrow(cause);
  });

  it('takes exactly 2,000', () => expect(typedImages('B1:1-2000').numbers).toHaveLength(2000));

  it('keeps the typed order where it gives files their numbers', () => {
    expect(numbersInOrder('45, 40-41, 9a')).toEqual(['45', '40', '41', '9a']);
  });

  it('reads back whatever it writes, with any dash and spacing', () => {
    const spelling = [fc.constantFrom('-', '–', ' - ', '..', '−'), fc.constantFrom(',', ', ', ' ', ' ; ')];
    fc.assert(
      fc.property(
        fc.uniqueArray(number, { minLength: 1, maxLength: 50 }),
        ...spelling,
        (numbers, dash, comma) => {
          const typed = formatNumbers(numbers).replaceAll('-', dash).replaceAll(', ', comma);
          expect(parseNumbers(typed)).toEqual({ numbers: numbers.toSorted(compareNumbers) });
        },
      ),
      SEEDED,
    );
  });

  it('gives distinct, stored-form numbers within the limit, or a usage error, for any text', () => {
    const unit = fc.oneof(
      { weight: 9, arbitrary: fc.constantFrom(...'0123456789-–,; a') },
      fc.string({ unit: 'binary', maxLength: 1 }),
    );
    const outcomes = new Set();
    fc.assert(
      fc.property(fc.string({ unit }), (text) => {
        let numbers;
        try {
          ({ numbers } = typedImages(`B1:${text}`));
        } catch (error) {
          outcomes.add('refused');
          return error instanceof StromError && error.code === 'usage';
        }
        outcomes.add('read');
        const sound =
          numbers.every((each) => imageNumber(each) === each) && new Set(numbers).size === numbers.length;
        return sound && numbers.length > 0 && numbers.length <= MAX_IMAGES;
      }),
      { ...SEEDED, numRuns: 5000 },
    );
    expect(outcomes.size).toBe(2);
  });

  it('gets through a megabyte of ranges, blanks or digits', () => {
    expect(parseNumbers('1-2000,'.repeat(150_000)).numbers).toHaveLength(2000);
    for (const unit of [' ', '1', '-', ' -'])
      expect(parseNumbers(`${unit.repeat(1_000_000)}!`).problem).toBe('not-a-number');
  });
});

describe('the page of an image', () => {
  const TREBON = 'https://digi.ceskearchivy.cz/2311';
  const MATRICULA = 'https://data.matricula-online.eu/de/deutschland/passau/zwiesel/001/';

  it('is known only where an address names the position, and not for a lettered image', () => {
    expect(pageOfImage(`${TREBON}/3/100/200`, '40', 0)).toBe(`${TREBON}/40`);
    expect(pageOfImage(`${MATRICULA}?pg=2`, '40', 2)).toBe(`${MATRICULA}?pg=42`);
    expect(pageOfImage('https://www.mza.cz/actapublica/matrika/detail/1', '40', 0)).toBeUndefined();
    expect(pageOfImage(TREBON, '9a', 0)).toBeUndefined();
    expect(pageOfImage(TREBON, '2', -2)).toBeUndefined();
  });

  it('leads back to its number, in that book alone', () => {
    const position = [fc.integer({ min: 10, max: 5000 }), fc.integer({ min: -9, max: 9 })];
    fc.assert(
      fc.property(fc.constantFrom(TREBON, MATRICULA), ...position, (book, image, offset) => {
        const page = pageOfImage(book, String(image), offset);
        expect(imageOnPage(book, page, offset)).toBe(String(image));
        expect(imageOnPage(book.replace(/1(\/?)$/, '12$1'), page, offset)).toBeUndefined();
      }),
      { ...SEEDED, numRuns: 200 },
    );
    expect(imageOnPage(MATRICULA.slice(0, -1), `${MATRICULA.replace('/de/', '/en/')}?pg=7`, 0)).toBe('7');
  });
});
