import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { decodeText, givenText, isEncoding } from '../../../native-host/platform/text.ts';
import { charsetOf } from '../../../native-host/web/content-kind.ts';

const decodePage = (bytes, type) => decodeText(bytes, charsetOf(type)).text;

const CZECH = 'Příliš žluťoučký kůň, Šimůnek';

const encoded = (text, charset) => iconv.encode(text, charset);

test.each(['windows-1250', 'ISO-8859-2'])('%s is read by header, meta or XML declaration', (charset) => {
  const cases = [
    ['', `text/html; charset="${charset}"`],
    [`<!-- <meta charset="koi8-r"> --><meta charset=${charset}>`, 'text/html'],
    [
      `<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=${charset}">`,
      'text/html; charset=nonsense',
    ],
    [`<?xml version="1.0" encoding="${charset}"?>`, ''],
    [`${' '.repeat(3000)}<meta charset="${charset}">`, 'text/html'],
  ];
  for (const [start, type] of cases)
    expect(decodePage(encoded(start + CZECH, charset), type)).toBe(start + CZECH);
});

test('a mark outranks the header, and the header the page', () => {
  expect(decodePage(Buffer.from(`\ufeff${CZECH}`), 'text/html; charset=windows-1250')).toBe(CZECH);
  expect(decodePage(Buffer.from(`\ufeff${CZECH}`, 'utf16le'))).toBe(CZECH);
  expect(
    decodePage(Buffer.from(`<meta charset=windows-1250>${CZECH}`), 'text/html; charset=utf-8'),
  ).toContain(CZECH);
});

test('a western page is read as a browser reads it', () => {
  const text = '„Müller“, père à Genève – 5 €';
  expect(decodePage(encoded(text, 'windows-1252'), 'text/html; charset=iso-8859-1')).toBe(text);
});

test('what counts as UTF-8 and is not is known to be garbled, and a given file is refused with its line', () => {
  const old = encoded(`image\r\n${CZECH}`, 'windows-1250');
  const garbled = [undefined, 'utf-8', 'iso-2022-kr', 'windows-1250'].map(
    (name) => decodeText(old, name).garbled,
  );
  expect(garbled).toEqual([true, true, true, false]);
  expect(['cp1250', 'UTF8', 'czech', '', 'iso-2022-kr'].filter(isEncoding)).toEqual(['cp1250', 'UTF8']);
  expect(() => givenText('list.csv', old)).toThrow('list.csv is not UTF-8 text: line 2');
  expect(givenText('list.csv', Buffer.from(`\ufeff${CZECH}`, 'utf16le'))).toBe(CZECH);
});
