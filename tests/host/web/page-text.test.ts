import { expect, onTestFinished, test, vi } from 'vitest';
import { decodePage } from '../../../native-host/web/charset.ts';
import { htmlText } from '../../../native-host/web/html-text.ts';

const CZECH = 'Příliš žluťoučký kůň, Šimůnek';

function encoded(text, charset) {
  const letters = new TextDecoder(charset).decode(
    Uint8Array.from({ length: 256 }, (_, byte) => byte),
    { stream: true },
  );
  return Buffer.from([...text].map((letter) => letters.indexOf(letter)));
}

test.each(['windows-1250', 'ISO-8859-2'])(
  '%s is read by header, meta, XML declaration, or its bytes alone',
  (charset) => {
    const cases = [
      ['', `text/html; charset="${charset}"`],
      [`<!-- <meta charset="koi8-r"> --><meta charset=${charset}>`, 'text/html'],
      [
        `<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=${charset}">`,
        'text/html; charset=nonsense',
      ],
      [`<?xml version="1.0" encoding="${charset}"?>`, ''],
      [`<meta charset="${charset}">`, 'text/html; charset=utf-8'],
      ['', 'text/html'],
    ];
    for (const [start, type] of cases)
      expect(decodePage(encoded(start + CZECH, charset), type)).toBe(start + CZECH);
  },
);

test('a mark outranks the header, and the header the page', () => {
  expect(decodePage(Buffer.from(`\ufeff${CZECH}`), 'text/html; charset=windows-1250')).toBe(CZECH);
  expect(decodePage(Buffer.from(`\ufeff${CZECH}`, 'utf16le'))).toBe(CZECH);
  expect(
    decodePage(Buffer.from(`<meta charset=windows-1250>${CZECH}`), 'text/html; charset=utf-8'),
  ).toContain(CZECH);
});

test('western pages stay western, and one bad byte does not spoil UTF-8', () => {
  const text = '„Müller“, père à Genève – 5 €';
  expect(decodePage(encoded(text, 'windows-1252'))).toBe(text);
  expect(decodePage(encoded(text, 'windows-1252'), 'text/html; charset=iso-8859-1')).toBe(text);
  expect(decodePage(Buffer.concat([Buffer.from(CZECH), Buffer.from([0xff])]))).toBe(`${CZECH}\ufffd`);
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
[ Scan ](https://x.example/7) | 1784 1820

a  b
 c

[iframe](https://archive.example/fonds/viewer)`,
  });
});

test('deep nesting is read to its end, unless that takes more than 10 s', () => {
  const now = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => now.mockRestore());
  expect(htmlText(`${'<font>'.repeat(20_000)}end`, 'https://a.example/').text).toBe('end');
  now.mockReturnValueOnce(0).mockReturnValueOnce(0).mockReturnValue(10_000);
  expect(htmlText(`start${'<font>'.repeat(20_000)}end`, 'https://a.example/')).toMatchObject({
    text: 'start',
    whole: false,
  });
});
