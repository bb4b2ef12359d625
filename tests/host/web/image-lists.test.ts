import { describe, expect, test } from 'vitest';
import { readPage } from '../../../native-host/scans/download/book-page.ts';
import { yearsIn } from '../../../native-host/scans/download/fact-words.ts';
import { imageInfoOf, sizesOnOffer } from '../../../native-host/scans/download/iiif-image.ts';
import { listIn } from '../../../native-host/scans/download/list-text.ts';
import { listsInAddress } from '../../../native-host/scans/download/named-lists.ts';
import { metsFile } from '../../practice/mets-book.ts';

const SITE = 'https://a.example';

/** Each page's address without the site, or why it has none. */
function pagesIn(source) {
  const list = listIn(typeof source === 'string' ? source : JSON.stringify(source), `${SITE}/list`);
  return Array.from({ length: list.count }, (_, index) => {
    const { url, region } = list.targetOf(String(index + 1), 0) ?? {};
    return url
      ? [url.replace(SITE, ''), region].filter(Boolean).join(' ')
      : list.lackOf(String(index + 1), 0);
  });
}

describe('a canvas', () => {
  const image = (id, more = {}) => ({ id, type: 'Image', ...more });
  const served = (id, profile = 'level1') =>
    image(`${id}.jpg`, { service: [{ id, type: 'ImageService3', profile }] });
  const canvas = (...items) => ({ type: 'Canvas', width: 40, height: 60, items: [{ items }] });
  const part = (source, region) => ({
    body: { type: 'SpecificResource', source, selector: { type: 'ImageApiSelector', region } },
  });
  const [plain, manifest] = [canvas({ body: image('/0.jpg') }), (...items) => ({ type: 'Manifest', items })];

  test.each([
    ['with a SpecificResource', [canvas(part(served('/1'), undefined))], ['/1']],
    ['whose source is only an address', [canvas(part('/1.jpg', undefined))], ['/1.jpg']],
    ['that alone shows a part of its image', [canvas(part(served('/1'), '0,0,9,9'))], ['/1']],
    [
      'that shares a spread',
      [canvas(part(served('/1'), '0,0,9,9')), canvas(part(served('/1'), '9,0,9,9'))],
      ['/1 0,0,9,9', '/1 9,0,9,9'],
    ],
    [
      'that shares a plain file',
      ['0,0,9,9', '9,0,9,9'].map((xywh) => canvas({ body: image(`/1.jpg#xywh=${xywh}`) })),
      Array(2).fill(expect.stringContaining('does not cut')),
    ],
    [
      'with text laid over its image',
      [canvas({ body: { type: 'TextualBody' } }, { body: image('/1.jpg') })],
      ['/1.jpg'],
    ],
    [
      'with a picture that only comments on it',
      [canvas({ motivation: 'commenting', body: image('/1.jpg') })],
      ['has no image'],
    ],
    ['with a film', [canvas({ body: { id: '/1.mp4', type: 'Video' } })], ['has no image']],
    ['with a model', [canvas({ body: { id: '/1.glb', type: 'Model' } })], ['has no image']],
    ['with a file of this computer', [canvas({ body: image('file:///1.jpg') })], ['has no image']],
    [
      'of pieces',
      [canvas(...[0, 20].map((x) => ({ body: image(`/${x}.jpg`), target: `c#xywh=${x},0,20,60` })))],
      [expect.stringContaining('several pictures')],
    ],
    [
      'with a slip on an image that fills it',
      [
        canvas(
          { body: image('/slip.jpg'), target: 'c#xywh=1,1,9,9' },
          { body: image('/1.jpg'), target: 'c#xywh=0,0,40,60' },
        ),
      ],
      ['/1.jpg'],
    ],
    [
      'with a slide show',
      [{ ...canvas({ body: image('/1.jpg') }, { body: image('/2.jpg') }), duration: 4 }],
      [expect.stringContaining('with time')],
    ],
    [
      "with another's picture",
      [canvas({ body: image('/x.jpg') }), canvas({ body: image('/x.jpg') })],
      Array(2).fill(expect.stringContaining('placeholder')),
    ],
  ])('%s', (_, canvases, pages) => {
    expect(pagesIn(manifest(...canvases, plain))).toEqual([...pages, '/0.jpg']);
  });

  test('of version 2, with a choice or a turned image', () => {
    const old = (id) => ({ '@id': id, '@type': 'dctypes:Image' });
    const resources = [
      { '@type': 'oa:Choice', default: old('/1.jpg'), item: [old('/uv.jpg')] },
      { '@id': '/turned', '@type': 'oa:SpecificResource', full: old('/2.jpg') },
    ];
    const canvases = resources.map((resource) => ({ images: [{ motivation: 'sc:painting', resource }] }));
    expect(pagesIn({ '@type': 'sc:Manifest', sequences: [{ canvases }] })).toEqual(['/1.jpg', '/2.jpg']);
  });

  test('is needed: a recording, a range and a collection are refused', () => {
    expect(() => pagesIn(manifest(canvas({ body: { id: '/1.mp3', type: 'Sound' } })))).toThrow('with images');
    expect(() => pagesIn({ type: 'Range', items: [plain] })).toThrow('no IIIF manifest');
    expect(() => pagesIn({ type: 'Collection', items: [{ id: '/vol1' }] })).toThrow(`names ${SITE}/vol1`);
  });
});

test("a manifest's facts, in either version", () => {
  const canvases = [{ images: [{ resource: { '@id': '/1.jpg' } }] }];
  const factsOf = (manifest) => listIn(JSON.stringify(manifest), SITE).facts;
  const facts = {
    title: 'Křty',
    callNumber: 'N 7',
    place: 'Lhota',
    years: '1784-1812',
    rights: `${SITE}/by`,
    statement: 'Archiv & spol.',
  };
  const html = '<span><a href="/">Archiv</a> &amp; spol.<script>x()</script></span>';
  expect(
    factsOf({
      label: { cs: ['Křty'], en: ['Baptisms'] },
      rights: facts.rights,
      requiredStatement: { label: { en: ['Attribution'] }, value: { none: [html] } },
      metadata: [
        ['Signatura', 'N 7'],
        ['Obec', 'Lhota'],
        ['Datace', '1. 5. 1784 – 1812'],
      ].map(([label, value]) => ({ label: { cs: [label] }, value: { none: [value] } })),
      items: canvases,
    }),
  ).toEqual(facts);
  expect(
    factsOf({
      label: [
        { '@value': 'Křty', '@language': 'cs' },
        { '@value': 'Baptisms', '@language': 'en' },
      ],
      license: facts.rights,
      attribution: html,
      metadata: [
        ['Shelfmark:', 'N 7'],
        ['Location', 'Store 3'],
        ['Parish', 'Lhota'],
        ['Date', '1784/01/01 - 1812/12/31'],
      ].map(([label, value]) => ({ label, value })),
      sequences: [{ canvases }],
    }),
  ).toEqual(facts);
});

test.each([
  [['01.01.1675', '31.12.1783'], '1675-1783'],
  [['1946', '1946'], '1946'],
  [['1801-03-02'], '1801'],
  [['1. Januar 1632'], '1632'],
  [['1793-an IV'], '1793-an IV'],
  [['1784-90'], '1784-90'],
  [['18. Jh.'], '18. Jh.'],
  [[' '], undefined],
])('the years of %j', (dates, years) => expect(yearsIn(...dates)).toBe(years));

describe('a METS file', () => {
  const book = metsFile(SITE, { pages: 3 });
  const PAGES = ['/scans/1.jpg', '/scans/2.jpg', '/scans/3.jpg'];

  test.each([
    ['lists its pages backwards', book],
    ['has other prefixes', book.replaceAll('mets:', 'ns2:').replaceAll('xlink:', 'ns3:')],
    ['has none', book.replaceAll('mets:', '')],
    [
      'comes in an answer of OAI-PMH',
      `\n<OAI-PMH><GetRecord><metadata>${book}</metadata></GetRecord></OAI-PMH>`,
    ],
    ['has gaps in ORDER', book.replace('ORDER="3"', 'ORDER="637723"').replace('ORDER="1"', 'ORDER="0"')],
    ['does not know its types', book.replaceAll('image/jpeg', 'unknown')],
    ['has relative addresses', book.replaceAll(`${SITE}/`, '')],
    [
      'points through areas',
      book.replace(/<mets:fptr (FILEID="\w+")\/>/g, '<mets:fptr><mets:area $1/></mets:fptr>'),
    ],
  ])('that %s gives the sharpest images in order', (_, text) => expect(pagesIn(text)).toEqual(PAGES));

  test('gives a smaller image where the sharpest is not on the web, and never a thumbnail', () => {
    const text = book
      .replace(/https:[^"]*scans\/([12])/g, 'file:///$1')
      .replace(/<mets:fptr FILEID="DEFAULT2"\/>/, '');
    expect(pagesIn(text)).toEqual(['/DEFAULT/1.jpg', 'has no image', '/scans/3.jpg']);
  });

  test('gives an image on the web before one with a relative address', () => {
    expect(pagesIn(book.replace(`${SITE}/scans/2`, 'MAX/2'))[1]).toBe('/DEFAULT/2.jpg');
  });

  test('may name IIIF services', () => {
    const list = listIn(
      book.replaceAll('image/jpeg', 'application/vnd.kitodo.iiif').replaceAll('.jpg', ''),
      SITE,
    );
    expect(list.targetOf('2', 0)).toMatchObject({ url: `${SITE}/scans/2`, service: {} });
  });

  test.each([
    [book.slice(0, -200), 'cut short'],
    [book.replace('ORDER="3"', 'ORDER="2"'), 'order of its pages'],
    [book.replace('ORDER="3"', ''), 'order of its pages'],
    [book.replace('"PHYSICAL"', '"LOGICAL"'), 'no physical map'],
    [book.replaceAll('image/jpeg', 'application/vnd.kitodo.zoomify'), 'are tiles'],
    [book.replaceAll('"URL"', '"OTHER"').replaceAll(SITE, 'images'), 'not on the web'],
    [`<OAI-PMH>${book}${book}</OAI-PMH>`, 'several books'],
    [`<mets><structMap TYPE="LOGICAL"><div><mptr href="/vol1"/></div></structMap></mets>`, `${SITE}/vol1`],
    [`<mets>${'<a>'.repeat(100_000)}`, 'too deeply'],
  ])('is refused in words (%#)', (text, words) => expect(() => pagesIn(text)).toThrow(words));

  test("tells the book's facts, and not those of its series, a chapter or the scanning", () => {
    expect(listIn(book, SITE).facts).toEqual({
      title: 'Taufen',
      callNumber: 'KB 7',
      place: 'Lhota',
      years: '1784-1812',
      rights: 'Public Domain Mark',
      statement: 'Landesarchiv',
    });
  });
});

const [MANIFEST, METS] = [`${SITE}/iiif/7/manifest`, `${SITE}/mets?detailid=v7`];

test.each([
  [`https://dfg-viewer.de/show?tx_dlf%5Bid%5D=${encodeURIComponent(METS)}&tx_dlf%5Bpage%5D=3`, METS],
  [`https://dfg-viewer.de/show/?set[mets]=${METS}`, METS],
  [`https://v.example/uv.html#?c=0&manifest=${MANIFEST}&cv=4`, MANIFEST],
  [`https://v.example/mirador/?iiif-content=${encodeURIComponent(MANIFEST)}`, MANIFEST],
  [
    `https://v.example/?iiif-content=${Buffer.from(encodeURIComponent(JSON.stringify({ type: 'Canvas', id: 'c', partOf: [{ type: 'Manifest', id: MANIFEST }] }))).toString('base64url')}`,
    MANIFEST,
  ],
  [`${SITE}/viewer?manifest=/iiif/7/manifest`, MANIFEST],
  [`https://v.example/?url=${MANIFEST}`, MANIFEST],
  [`https://v.example/?url=${SITE}/about`, undefined],
  [`${SITE}/show?tx_dlf[id]=77`, undefined],
  [`${SITE}/viewer?manifest=file:///book.json`, undefined],
])('the address %s', (url, named) => expect(listsInAddress(url)[0]?.url).toBe(named));

describe("a book's page", () => {
  const listsIn = (html) =>
    readPage(`<link rel="manifest" href="/app/2/manifest.json">${html}`, `${SITE}/book/7`).lists;
  const other = `${SITE}/iiif/8/manifest`;

  test.each([
    [
      `<link rel=alternate type='application/ld+json;profile="http://iiif.io/api/presentation/3/context.json"' href="/iiif/7/manifest"><a href="${other}">next</a>`,
    ],
    [`<a href="https://v.example/?manifest=${MANIFEST}"><img src="iiif-drag-n-drop.png"></a>`],
    [`<base href="/iiif/"><a href="7/manifest">IIIF</a>`],
    [`<div class="uv" data-uri="${MANIFEST}"></div><a href="${other}">Also of interest</a>`],
    [`<iframe src="/uv/uv.html#?manifest=${MANIFEST}"></iframe>`],
    [
      `<script>\n// manifestId: '${other}'\nMirador.viewer({ windows: [{ manifestId: '${MANIFEST}' }] })</script>`,
    ],
    [`<script type="application/json">{"manifestUrl": "${MANIFEST.replaceAll('/', '\\/')}"}</script>`],
    [`<div data-props='{"book":{"manifest":"${MANIFEST}"}}'></div>`],
    [`<script>render('de', '${MANIFEST.replaceAll('/', '\\u002F')}')</script>`],
    [`<a href="${METS}">METS</a><a href="${MANIFEST}">IIIF</a>`],
  ])('names its manifest: %s', (html) => expect(listsIn(html)).toEqual([MANIFEST]));

  test.each([
    [`<a href="https://dfg-viewer.de/show/?set[mets]=${encodeURIComponent(METS)}">DFG-Viewer</a>`, [METS]],
    [`<input type="hidden" name="tx_dlf[id]" value="${METS}">`, [METS]],
    ['<a href="/iiif/3/b7/manifest"></a><a href="/iiif/2/b7/manifest"></a>', [`${SITE}/iiif/3/b7/manifest`]],
    [
      '<a href="/iiif/3/manifest"></a><a href="/iiif/2/manifest"></a>',
      [3, 2].map((id) => `${SITE}/iiif/${id}/manifest`),
    ],
    [`<script>var manifest = "${SITE}/iiif/" + id + "/7/manifest"; load("/manifest.json")</script>`, []],
    [
      `<!-- <a href="${MANIFEST}"> --><a href="/people/mets">Mets</a><script src="/js/2/manifest.js"></script>`,
      [],
    ],
  ])('%s names %j', (html, lists) => expect(listsIn(html)).toEqual(lists));

  test.each([
    ['Taufen 1784, Image 78 of 116 | MDZ', 'Taufen 1784'],
    ['The archive | Taufen - KB 5 | Aachen', 'Taufen - KB 5'],
    ['Universal Viewer', undefined],
  ])('with the title %j', (title, book) =>
    expect(readPage(`<title>${title}</title>`, SITE).facts.title).toBe(book),
  );

  test('tells its facts by their labels, and a list of books none', () => {
    const rows = (...pairs) =>
      `<table>${pairs.map(([label, value]) => `<tr><th>${label}<td>${value}`).join('')}</table>`;
    const book = rows(
      ['Pfarre/Ort', '<a href="/">Admont</a>'],
      ['Datum von', '1. Januar 1632'],
      ['Datum bis', '1643'],
    );
    expect(readPage(`<title>Taufen</title>${book}<dl><dt>Signatur:<dd>18512</dl>`, SITE).facts).toEqual({
      title: 'Taufen',
      callNumber: '18512',
      place: 'Admont',
      years: '1632-1643',
    });
    expect(readPage(rows(['Signatur', '1'], ['Signatur', '2']), SITE).facts).toEqual({});
  });
});

test.each([
  [2, 'level2', ['full', 'pct:100', '!4000,3000', '!2000,2000', '!1000,1000']],
  [2, 'level1', ['full', 'pct:100', '4000,', '2000,', '1000,']],
  [3, 'level1', ['max', undefined, '4000,', '2000,', '1000,']],
  [3, 'level0', ['max', undefined, '3000,2250', '1500,1125', undefined]],
])('Image API %i at %s is asked only for what it offers', (version, profile, sizes) => {
  const listed = [1500, 3000].map((width) => ({ width, height: width * 0.75 }));
  const info = imageInfoOf({
    type: `ImageService${version}`,
    profile,
    width: 4000,
    height: 3000,
    sizes: listed,
  });
  expect(Object.values(sizesOnOffer(info))).toEqual(sizes);
});
