import { runInNewContext } from 'node:vm';
import { expect, test, vi } from 'vitest';
import { decodeText, givenText, isEncoding } from '../../../native-host/platform/text.ts';
import { charsetOf } from '../../../native-host/web/content-kind.ts';
import { htmlText } from '../../../native-host/web/html-text.ts';

vi.mock('node:vm', { spy: true });

const decodePage = (bytes, type) => decodeText(bytes, charsetOf(type)).text;

const CZECH = 'Příliš žluťoučký kůň, Šimůnek';

function encoded(text, charset) {
  const letters = new TextDecoder(charset).decode(
    Uint8Array.from({ length: 256 }, (_, byte) => byte),
    { stream: true },
  );
  return Buffer.from([...text].map((letter) => letters.indexOf(letter)));
}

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

test('a catalogue keeps its headings, lists, tables and links, and loses its scripts', () => {
  const html = `<head><title> Fonds
    12 </title><base href="/fonds/"><style>p{}</style><script>let a = "<p>no</p>"</script></head>
    <h2>Parish &amp; town</h2><ul><li><a href="b?id=1&amp;p=(2)">Births</a><li><a href="javascript:go()">Deaths</a></ul>
    <table><tr><th>Book<th>Years<tr><td><a href="//x.example/7"><img alt="Scan"></a><td>1784<br>1820</table>
    <pre>a  b\n c</pre><svg><title>icon</title></svg><iframe src="viewer"></iframe>`;
  expect(htmlText(html, 'https://archive.example/start')).toEqual({
    title: 'Fonds 12',
    whole: true,
    text: `## Parish & town

- [Births](https://archive.example/fonds/b?id=1&p=%282%29)
- Deaths

Book | Years
[Scan](https://x.example/7) | 1784 1820

a  b
 c

[iframe](https://archive.example/fonds/viewer)`,
  });
});

test('frames, a refresh and what stands in for scripts are kept, and plain text is not escaped', () => {
  const html = `<meta http-equiv=Refresh content="0; URL=next"><frameset><frame src="menu"></frameset>
    <noscript><p>1. <b>Jan</b>&nbsp;*1801_[?]</p></noscript><select><option>Lhota<option>Ves</select>`;
  expect(htmlText(html, 'https://a.example/').text.split(/\n+/)).toEqual([
    '[This page leads on to another](https://a.example/next)',
    '[frame](https://a.example/menu)',
    '1. Jan *1801_[?]',
    'Lhota',
    'Ves',
  ]);
  expect(htmlText('<a href="k/1">Book</a>', undefined).text).toBe('[Book](k/1)');
});

test('deep nesting is read to its end, unless that takes more than 10 s', async () => {
  expect(htmlText(`${'<font>'.repeat(20_000)}end`, 'https://a.example/').text).toBe('end');
  expect(runInNewContext).toHaveBeenLastCalledWith('work()', expect.anything(), { timeout: 10_000 });
  const deep = `start${'<div>'.repeat(4000)}end`;
  const vm = await vi.importActual('node:vm');
  runInNewContext.mockImplementationOnce((code, context) =>
    vm.runInNewContext(code, context, { timeout: 1 }),
  );
  expect(htmlText(deep, 'https://a.example/')).toMatchObject({ text: 'start', whole: false });
  expect(htmlText(deep, 'https://a.example/')).toMatchObject({ text: 'start\n\nend', whole: true });
});
