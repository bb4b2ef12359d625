import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { htmlText } from '../../../native-host/web/html-text.ts';

vi.mock('node:vm', { spy: true });

const AT = 'https://a.example';
const linesOf = (html, encoding) =>
  htmlText(html, `${AT}/d/p?old=1`, encoding).text.replaceAll(AT, '').split(/\n+/);
const each = (cases) => test.each(cases)('%s', (_, html, ...lines) => expect(linesOf(html)).toEqual(lines));

test('a catalogue keeps its headings, lists, tables and links, and loses its scripts', () => {
  const html = `<head><title> Fonds
    12 </title><base href="/fonds/"><style>p{}</style><script>let a = "<p>no</p>"</script></head>
    <h2>Parish &amp; town</h2><ul><li><a href="b?id=1&amp;p=(2)">Births</a><li><a href="javascript:go()">Deaths</a></ul>
    <table><tr><th>Book<th>Years<tr><td><a href="//x.example/7"><img alt="Scan"></a><td>1784<br>1820</table>
    <pre>a  b\n c</pre><iframe src="viewer"></iframe>`;
  expect(htmlText(html, 'https://archive.example/start')).toEqual({
    title: 'Fonds 12',
    whole: true,
    text: `## Parish & town

- [Births](https://archive.example/fonds/b?id=1&p=(2))
- Deaths

| Book | Years |
| --- | --- |
| [Scan](https://x.example/7) | 1784<br>1820 |

a  b
 c

[iframe](https://archive.example/fonds/viewer)`,
  });
});

describe('tables', () => {
  // prettier-ignore
  each([
    ['empty cells keep their place, and empty rows go', '<table><tr><td><td>b<td>&nbsp;<tr><td><td><td><tr><td>a<td><td>c',
      '|  | b |  |', '| a |  | c |'],
    ['a head of two rows', '<table><caption>Births</caption><tr><th rowspan=2>Year<th colspan=2>Father<tr><th>Name<th>Trade<tr><td>1801<td>Jan<td>miller',
      'Births', '| Year | Father | Father |', '| Year | Name | Trade |', '| --- | --- | --- |', '| 1801 | Jan | miller |'],
    ['spans in the middle and at the end', '<table><tr><td>a<td rowspan=2>b<td>c<td rowspan=3>d<tr><td>e<td>f<tr><td>g',
      '| a | b | c | d |', '| e | b | f | d |', '| g |  |  | d |'],
    ['a span ends with its group, and the foot comes last', '<table><tfoot><tr><td>sum<td>2<tbody><tr><td rowspan=0>a<td>1<tr><td>2<tbody><tr><td>b<td>3',
      '| a | 1 |', '| a | 2 |', '| b | 3 |', '| sum | 2 |'],
    ['a section and a span "to the end"', '<table><tr><th>a<th>b<th>c<tr><th colspan=99>Lhota<tr><td>1<td colspan="99;">lost',
      '| a | b | c |', '| --- | --- | --- |', '| Lhota |', '| 1 | lost | lost |'],
    ['spans that are no numbers', '<table><tr><td colspan=0 rowspan=-2>a<td colspan=x rowspan="">b<tr><td>c<td>d', '| a | b |', '| c | d |'],
    ['a long text is not repeated beside itself', `<table><tr><td>a<td>b<td>c<tr><td>d<td colspan=2>${'x'.repeat(90)}`,
      '| a | b | c |', `| d | ${'x'.repeat(90)} | (as on the left) |`],
    ['lines, paragraphs, lists and bars in a cell', '<table><tr><td>Jan<br><br>Anna<td><p>a<p>b<td><ul><li>c<li>d</ul><td>1|2 <a href="?x=1|2">e</a>',
      '| Jan<br>Anna | a<br>b | - c<br>- d | 1\\|2 [e](/d/p?x=1%7C2) |'],
    ['tags that are never closed', '<TABLE><TR><TD><FONT size=1><B>a<TD><FONT class=x>b<TR><TD><I>c<TD>d', '| a | b |', '| c | d |'],
    ['a small table stays in its cell', '<table><tr><th>Child<th>Parents<tr><td>Jan<td><table><tr><td>father<td>Petr<tr><td>mother<td>Eva</table>',
      '| Child | Parents |', '| --- | --- |', '| Jan | \\| father \\| Petr \\|<br>\\| mother \\| Eva \\| |'],
    ['a layout gives way to the table in it', `<table><tr><td rowspan=2>Menu<td><h1>Lhota</h1><table>${'<tr><td>a<td>'.repeat(4)}<tr><td>b<td>c</table><tr><td>Foot`,
      'Menu', '# Lhota', ...Array(4).fill('| a |  |'), '| b | c |', '|  | Foot |'],
    ['a layout of heading cells', `<table><tr><th>Menu<th><table><tr><th>a<th>b${'<tr><td>1<td>2'.repeat(4)}`,
      'Menu', '| a | b |', '| --- | --- |', ...Array(4).fill('| 1 | 2 |')],
    ['one column is running text', '<table><tr><td>a<br>b<tr><td>c', 'a', 'b', 'c'],
    ['a picture without words fills its cell', '<table><tr><td>a<td><img src="/i/tick.gif?1"><tr><td>b<td><img src=spacer.gif><tr><td>c<td><i class="fa fa-check"></i>',
      '| a | (picture tick.gif) |', '| b |  |', '| c | (icon check) |'],
    ['a row that is clicked', `<table><tr onclick="location.href='b?id=7'" title=Open><td>a<td>b`, '| a | b [Open](/d/b?id=7) |'],
    ['rows by role', '<div role=row><div role=cell>a</div><div role=cell></div><div role=cell>c</div></div>', '| a |  | c |'],
    ['a table behind a thousand unclosed wrappers', `${'<div><center>'.repeat(500)}<table><tr><td>a<td><a href=/b><img alt=b></a>`, '| a | [b](/b) |'],
  ]);

  test('whichever way a grid is cut into cells, each place names the cell that covers it', () => {
    const sizes = fc.array(fc.tuple(fc.nat(2), fc.nat(2)), { minLength: 25, maxLength: 25 });
    fc.assert(
      fc.property(sizes, (wished) => {
        // The first row and column are plain, so that every row and column has a cell of its own.
        const grid = Array.from({ length: 5 }, () => Array(5).fill(undefined));
        const rows = grid.map((row, y) => {
          const cells = row.map((_, x) => {
            if (row[x]) return '';
            const [more, down] = x && y ? wished[5 * y + x] : [0, 0];
            let width = 1;
            while (width <= more && x + width < 5 && !row[x + width]) width++;
            for (const covered of grid.slice(y, y + down + 1)) covered.fill(`c${y}${x}`, x, x + width);
            return `<td colspan=${width} rowspan=${down + 1}>c${y}${x}`;
          });
          return `<tr>${cells.join('')}`;
        });
        expect(linesOf(`<table>${rows.join('')}`)).toEqual(grid.map((row) => `| ${row.join(' | ')} |`));
      }),
      { seed: 7, numRuns: 200 },
    );
  });
});

describe('words', () => {
  // prettier-ignore
  each([
    ['icons speak by their title', 'Anna<img alt=i.png title="Born\n2.3."><i class=x title=Twin></i><span data-original-title=Note></span><svg><title>Scan</title><text>x</text></svg><img alt=Info title="p. 4">',
      'Anna Born 2.3. Twin Note Scan Info (p. 4)'],
    ['a title adds to the text, once', '<abbr title=baptised>bapt.</abbr> <a href=/l title=lhota>Lhota</a> <a href=/n aria-label=Next></a> <a href=/s><img src=s.gif></a>',
      'bapt. (baptised) [Lhota](/l) [Next](/n) [link](/s)'],
    ['plain text is not escaped', '<noscript><p>1. <b>Jan</b>&nbsp;*1801_[?]</p></noscript>', '1. Jan *1801_[?]'],
    ['a name stays one word', '<b>N</b>o&shy;<span>va\u0301</span><span>K</span> <span class=hit>Dvo</span>řák', 'NováK Dvořák'],
    ['a fraction is no footnote', '3<sup>1</sup>/<sub>2</sub> years', '3 1/2 years'],
    ['fields and numbers stay apart', '<span class=no>12</span><span class=year>1801</span><sup>3</sup> 4<sup>th</sup><span style="display:none">18010302</span>2.3.',
      '12 1801^3 4th 18010302 2.3.'],
    ['what was struck out', '<strike>Josef</strike> Jan', '~~Josef~~ Jan'],
    ['numbered, nested and defining lists', '<ol start=7><li>a<ul><li>b</ul><li value=12>c</ol><dl><dt>Father<dd><dt>Mother<dd>Eva</dl>',
      '7. a', '  - b', '12. c', 'Father', ':', 'Mother', ': Eva'],
    ['typed columns', '<pre>Jan   <b>1801</b>  <a href=/1>scan</a>\nAnna  1802</pre>', 'Jan   1801  [scan](/1)', 'Anna  1802'],
  ]);
});

describe('links', () => {
  // prettier-ignore
  each([
    ['the first base counts, also before itself', '<a href=1>a</a><base target=x><base href="/k/"><base href="/z/">', '[a](/k/1)'],
    ['frames, and what stands in for them', '<frameset><frame name=menu src="m.htm"><frameset><frame src=c></frameset><noframes><body><a href=all>All</a></noframes></frameset>',
      '[menu](/d/m.htm)', '[frame](/d/c)', '[All](/d/all)'],
    ['a map and a document', '<map><area href=/l alt=Lhota></map><object data=b.pdf>Book</object>', '[Lhota](/l)', '[object](/d/b.pdf)', 'Book'],
    ['a window that a script opens', `<a href="javascript:window.open('s.php?i=1','w')">a</a> <a href=# onclick="window.open('s?i='+n)">b</a>`, '[a](/d/s.php?i=1) b'],
    ['spaces, backslashes and brackets', '<a href=" ..\\Taufen 1.htm\n">a</a> <a href="/(S(x))/1)">b</a>', '[a](/Taufen%201.htm) [b](</(S(x))/1)>)'],
    ['one that holds a table', '<a href=/1><table><tr><td>a<td>b</table>', '[link](/1)', '| a | b |'],
  ]);

  test.each(['0; URL=next', "5;url='next'", '0,next', ' 1.5 ; Url = next '])('a refresh of "%s"', (content) =>
    expect(
      linesOf(`<meta http-equiv=Refresh content="${content}"><meta http-equiv=refresh content=30>`),
    ).toEqual(['[This page leads on to another](/d/next)']),
  );

  test.each([
    ['windows-1250', '%8E%EF%E1r%20%26%231046%3B'],
    ['ISO-8859-2', '%AE%EF%E1r%20%26%231046%3B'],
    ['UTF-16LE', '%C5%BD%C4%8F%C3%A1r%20%D0%96'],
  ])('in %s the query is in that encoding, and the rest in UTF-8', (encoding, sent) =>
    expect(linesOf('<a href="/Ž?o=Žďár &#1046;&p=%B6&copy=1#ž">x</a>', encoding)).toEqual([
      `[x](/%C5%BD?o=${sent}&p=%B6&copy=1#%C5%BE)`,
    ]),
  );

  test('without its address, a page keeps them relative', () =>
    expect(htmlText('<a href="k/1?o=Ž">Book</a>', undefined, 'windows-1250').text).toBe('[Book](k/1?o=%8E)'));
});

describe('forms', () => {
  test('each field is given as the form would send it', () => {
    const html = `<form action="find?x=1"><input type=hidden name=op value="a&b"><p>Name <input name=jméno value="Jan Žák">
      <select name=obec><optgroup label=Morava><option value=12 selected>Lhota<option>Žďár</select>
      <input type=checkbox name=exact> exact <input type=password name=p value=secret><input type=submit value=Find></form>`;
    expect(linesOf(html, 'windows-1250')).toEqual([
      '{form: GET /d/find, in windows-1250}',
      '{op=a%26b, hidden}',
      'Name Jan Žák {jm%E9no=Jan+%8E%E1k}',
      'Morava:',
      'Lhota {obec=12, chosen}',
      'Žďár {obec=%8E%EF%E1r}',
      '{exact=on, not chosen} exact {p=, password} Find',
    ]);
  });

  // prettier-ignore
  each([
    ['its own encoding, and no action', '<form accept-charset="x iso-8859-2"><input name=o value=Ž>', '{form: GET /d/p, in iso-8859-2}', 'Ž {o=%AE}'],
    ['the state of a POST is left out', '<form method=POST action="?a=1"><input type=hidden name=__VIEWSTATE value=x><textarea name=t>Hi</textarea>',
      '{form: POST /d/p?a=1}', 'Hi {t=Hi}'],
    ['a form for each row', `<table>${[1, 2].map((id) => `<tr><form action=/b><input type=hidden name=id value=${id}><td>Book<td><button>Open</button></td></form>`).join('')}`,
      '| {form: GET /b}<br>{id=1, hidden} Book | Open |', '| {form: GET /b}<br>{id=2, hidden} Book | Open |'],
    ['menus that a script reads', '<select><option value="lhota.htm">Lhota<option value=7>Ves<option>Dvůr</select>', '[Lhota](/d/lhota.htm)', 'Ves {7}', 'Dvůr'],
  ]);
});

describe('limits', () => {
  test.each(['<font>', '<div>', '<table><tr><td>', '<ul><li>', '<p><i title=a>'])(
    'thousands of unclosed %s are read to their end',
    (tag) =>
      expect(htmlText(`${tag.repeat(3000)}end`, AT)).toMatchObject({
        text: expect.stringContaining('end'),
        whole: true,
      }),
  );

  test.each([
    ['rows that all reach down', `<table>${'<tr><td rowspan=0 colspan=1000>x'.repeat(3000)}`],
    ['a wide row above many', `<table><tr>${'<td rowspan=0>x'.repeat(2000)}${'<tr><td>y'.repeat(2000)}`],
    ['a long link that is never closed', `<p><a href="/${'x'.repeat(20_000)}">${'<p>a'.repeat(2000)}`],
  ])('%s cannot multiply the text, and the cut is told', (_, html) => {
    const { text, whole } = htmlText(html, AT);
    expect(whole).toBe(false);
    expect(text.length).toBeLessThan(2_000_000 + 9 * html.length);
  });

  test('a page that takes too long is read in part', () => {
    const long = `start${'<div>'.repeat(200)}end`;
    runInNewContext.mockImplementationOnce(() => {
      throw new Error('Script execution timed out');
    });
    expect(htmlText(long, AT)).toMatchObject({ text: 'start', whole: false });
    expect(runInNewContext).toHaveBeenLastCalledWith('work()', expect.anything(), { timeout: 30_000 });
  });
});
