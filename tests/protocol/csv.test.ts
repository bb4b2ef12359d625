import fc from 'fast-check';
import { expect, it } from 'vitest';
import { toCsv } from '../../protocol/csv.ts';
import { readCsv } from '../rig/read-csv.ts';

const tableOf = (characters) =>
  fc.array(fc.array(fc.string({ unit: fc.constantFrom(...characters) }), { minLength: 1 }), { minLength: 1 });

it('writes UTF-8 that Excel recognises, with numbers and gaps as they are', () => {
  expect(toCsv([['Třeboň', 429, null, undefined, -1], ['a "b", c']])).toBe(
    '\uFEFFTřeboň,429,,,-1\r\n"a ""b"", c"\r\n',
  );
});

it('gives harmless text back unchanged', () => {
  fc.assert(
    fc.property(tableOf('až1 ,;"\''), (rows) => void expect(readCsv(toCsv(rows))).toEqual(rows)),
    { seed: 1 },
  );
});

it.each(['=1+1', '+420 123', '-2+3', '@SUM(A1)', '\t=1', '\r=1', ' =1', '＝1', '\u200b=1'])(
  'marks %j as text',
  (cell) => {
    expect(readCsv(toCsv([[cell]]))[0][0][0]).toBe("'");
  },
);

it.each([',', ';', '\t'])('begins no cell with a formula where the list separator is %j', (separator) => {
  fc.assert(
    fc.property(tableOf('=+-@a ,;"\t\r\n'), (rows) => {
      for (const cell of readCsv(toCsv(rows), separator).flat()) expect(cell).not.toMatch(/^ *[=+\-@]/);
    }),
    { seed: 1, numRuns: 200 },
  );
});
