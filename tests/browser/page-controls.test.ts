import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { chooseScan } from '../../extension/capture/choice.ts';
import { PROBE } from '../../extension/capture/probe/names.ts';
import { hintAgainst, standingOf } from '../../extension/capture/standing.ts';
import { positions, thumbnail } from '../practice/page-parts.ts';
import { startSaving } from '../rig/saving.ts';

let stage, tab;
beforeAll(async () => {
  stage = await startSaving();
  tab = await stage.agent.open((await stage.newBook()).viewer('img'));
});
afterAll(() => stage?.close());

/** What the probe makes of these controls beside a scan. */
async function read(html, bookCount = undefined) {
  const { pictures, statements } = await stage.agent.evaluate(
    tab,
    (controls, probe) => {
      document.querySelector('nav').setHTMLUnsafe(controls);
      return globalThis[Symbol.for(probe)].view();
    },
    html,
    PROBE,
  );
  const { position, count, dissent } = standingOf(chooseScan(pictures), statements, bookCount) ?? {};
  if (position === undefined)
    return hintAgainst(1, statements) ? `perhaps ${hintAgainst(1, statements)}` : 'nothing';
  return dissent ? `${position} or ${dissent}` : `${position} of ${count ?? '?'}`;
}

const from = (first, count, html) =>
  positions(count)
    .map((at) => html(first + at - 1))
    .join('');
const marked = (at, present) => (at === present ? 'active' : '');
const pagination = (present) =>
  `<ul class="pagination"><li><a href="?p=0">«</a>${[1, 2, 3, '…', 12].map((at) => `<li class="page-item ${marked(at, present)}"><a href="?p=${at}">${at}</a>`).join('')}</ul>`;
const thumbnails = (first, present, more = () => '') =>
  `<div class="thumbnails">${from(first, 5, (at) => `<a class="item ${marked(at, present)}" href="?id=${at * 7}" ${more(at)}>${thumbnail(at)}</a>`)}</div>`;

const inComponent = (html) => `<x-viewer><template shadowrootmode="open">${html}</template></x-viewer>`;

const betweenArrows = (html) => `<div><button>‹</button> ${html} <button>›</button></div>`;

const TABLES = {
  'a line': [
    ['<p>Snímek 2 z 120', '2 of 120'],
    ['<p>Bild&nbsp;2 von 120', '2 of 120'],
    ['<p>Taufen 1784–1820, Aufnahme 2/120', '2 of 120'],
    ['<p>Изображение 2 из 120', '2 of 120'],
    ['<p>Sida <b>2</b> av <b>120</b>', '2 of 120'],
    ['<p>Plik: 022.jpg (2 z 120)', '2 of 120'],
    ['<p><span>2</span> / <span>120</span> • fol. 1v', '2 of 120'],
    ['<p><button>‹</button><span>2/120</span><button>›</button>', '2 of 120'],
    ['<span>(<em>2 of 120 images)<br></em></span>', '2 of 120'],
    ['<h2>Snímek 2</h2>', 'perhaps 2'],
    ['<p>Bild 2 von insgesamt 120', '2 of 120'],
    ['<p>Image number: 2 out of 120', '2 of 120'],
    ['<p>Immagine 2 su 120', '2 of 120'],
    ['<h2>Taufen 1784, Bild Nr. 2</h2>', 'perhaps 2'],
    ['<p>Bild 2 (120)', 'perhaps 2'],
    ['<p>Sida 2 (120)', 'perhaps 2'],
    ['<p>Bild 1204', 'perhaps 1204'],
    ['<p>Frame 1204 of 2300', 'perhaps 1204'],
    ['<p>Zoom in · Page 2 of 120 · Download', 'perhaps 2'],
    [`<h1>${'Registers of the parish, '.repeat(8)} image 2 of 120</h1>`, 'perhaps 2'],
    ['<a href="">Image 2</a> <a href="?next">Image 3</a>', 'perhaps 2'],
    ['<p>Blatt 2 von 120', 'perhaps 2'],
    ['<p>Frame: 2 / 120', 'perhaps 2'],
    ['<button><span>2</span>/<span>120</span></button>', 'perhaps 2'],
    ['<button title="Next">3 / 120</button>', 'nothing'],
    ['<p>Volume 2 of 12', 'nothing'],
    ['<p>image-2.jpg, scan_2, Foto 1902, Bild 2r, Bild 2-3', 'nothing'],
    ['<p>Sign. 7/120', 'nothing'],
    ['<table><tr><th>Signatura<td>7/120</table>', 'nothing'],
    ['<p>Seite 68-69 von 120', 'nothing'],
    ['<p>Showing 1 to 20 of 31 entries', 'nothing'],
    ['<p>Treffer 3 von 1250', 'nothing'],
    ['<p>Seite 68', 'nothing'],
    ['<h2><a href="?id=8765">Seite 68</a></h2>', 'perhaps 68'],
    [from(2, 4, (at) => `<h3>Page ${at}</h3>`), 'nothing'],
    ['<div><a href="/">Back to Search Results</a> <div><p><b>3</b> of <b>25</b></div></div>', 'perhaps 3'],
    ['<div><a href="/">Back to Search Results</a> <p>Image 3 of 25</div>', '3 of 25'],
    [inComponent('<p>Image 2 of 120'), '2 of 120'],
    ['<p hidden>Image 2 of 120', 'nothing'],
    [from(1, 4, (at) => `<p>Image ${at} of 120</p>`), 'nothing'],
  ],
  'a field': [
    ['<input value="2"> / 120', '2 of 120'],
    ['<input value="2"> | 120', '2 of 120'],
    ['<div><div><input value="2"></div><span>iš</span><span>120</span></div>', '2 of 120'],
    ['<input type="number" name="imageNo" value="2" max="120">', '2 of 120'],
    ['<label>Skan <input value="2" max="9999"></label>', '2 of ?'],
    ['<span role="spinbutton" aria-label="Page" aria-valuenow="2" aria-valuemax="120">2</span>', '2 of 120'],
    ['<input name="pageNo" value="2">', 'perhaps 2'],
    ['<input placeholder="2"> / 120', 'perhaps 2'],
    ['<input value="2/120">', 'perhaps 2'],
    ['<input value="2"> <button>Go</button>', 'perhaps 2'],
    ['<input name="age" value="28"> <input name="children" value="2">', 'nothing'],
    ['<input type="range" aria-label="Page" min="0" max="119" value="1">', 'perhaps 2'],
    [
      '<div role="slider" title="Image" aria-valuemin="1" aria-valuemax="120" aria-valuenow="2">|</div>',
      'perhaps 2',
    ],
    ['<input type="range" class="image-filter" min="0" max="100" value="50">', 'nothing'],
    ['<input name="page" value="131" max="560"><input name="image" value="2" max="289">', '2 of 289'],
    ['<input name="imageZoom" type="number" value="2" max="8">', 'nothing'],
    ['<input name="year" value="1780"> bis 1800', 'nothing'],
  ],
  'between the arrows': [
    [betweenArrows('2'), 'perhaps 2'],
    [betweenArrows('Seite 2'), 'perhaps 2'],
    [betweenArrows('<input value="2">'), 'perhaps 2'],
    [betweenArrows('<b>2</b><i>120</i>'), 'perhaps 2'],
    [betweenArrows('Média 2/120'), 'perhaps 2'],
    [`<div>${betweenArrows('Page <select><option>i</select> of 12').repeat(2)}</div>`, 'nothing'],
    [betweenArrows('fol. 2'), 'nothing'],
    [betweenArrows('2v'), 'nothing'],
    [betweenArrows('Seite 68–69'), 'nothing'],
    [betweenArrows('1784 - 1820'), 'nothing'],
    [betweenArrows('150 %'), 'nothing'],
  ],
  'a drop-down list': [
    [
      '<div><strong>Image</strong> <button data-toggle="dropdown"><span> 004 </span></button></div>',
      'perhaps 4',
    ],
    [
      '<div><strong>Piece</strong> <button data-toggle="dropdown"><span> 004 </span></button></div>',
      'nothing',
    ],
    ['<select id="page"><option>Einband<option selected>1r<option>1v<option>2r</select>', '2 of 4'],
    ['<select><option value="">Gehe zu<option>Bild 1<option selected>Bild 2</select>', '2 of 2'],
    ['<select><option>Bild 41<option selected>Bild 42</select>', '42 of ?'],
    ['<select name="page"><option>20<option selected>50<option>100</select>', 'nothing'],
    [`<select>${from(1, 30, (at) => `<option ${at === 2 ? 'selected' : ''}>${at}`)}</select>`, '2 of 30'],
    ['<select><option>1<option selected>2<option>3</select>', 'perhaps 2'],
    [
      `<form><input name="surname"><select>${from(1, 31, (at) => `<option>${at}`)}</select></form>`,
      'nothing',
    ],
    ['<select name="page"><option>1<option>3<option selected>4<option>5</select>', 'perhaps 4'],
    ['<select><option>1<option>3<option selected>4<option>5</select>', 'perhaps 4'],
    ['<select><option>Bild 1<option>Bild 3<option selected>Bild 4</select>', 'perhaps 4'],
    ['<select><option>Page 1<option>Page 3<option selected>Page 4</select>', 'perhaps 4'],
    ['<select name="page"><option>41<option selected>42<option>43</select>', 'perhaps 42'],
    ['<select name="page"><option>0<option selected>1<option>2</select>', '2 of 3'],
    ['<select><option>1/3<option selected>2/3<option>3/3</select>', 'perhaps 2'],
    [
      `<select name="page">${from(0, 20, (at) => `<option ${at === 13 ? 'selected' : ''}>${(at % 10) + 1}`)}</select>`,
      '14 of 20',
    ],
    ['<select name="book"><option>Taufen 1<option selected>Taufen 2</select>', 'nothing'],
  ],
  'a list': [
    [inComponent(thumbnails(1, 2, (at) => `aria-label="Page ${at}"`)), '2 of 5'],
    [
      `<div>${from(1, 20, (at) => `<a class="pagelink ${marked(at, 2)}" data-pg="${at - 1}">${at + 4}</a>`)}</div>`,
      '2 of 20',
    ],
    [
      `<div role="listbox">${from(41, 5, (at) => `<div aria-posinset="${at}" aria-setsize="120" aria-selected="${at === 42}">${thumbnail(at)}</div>`)}</div>`,
      '42 of 120',
    ],
    [thumbnails(1, 2, (at) => `data-index="${at - 1}"`), '2 of 5'],
    [thumbnails(2, 3, (at) => `data-index="${at - 1}"`), 'perhaps 2'],
    [thumbnails(40, 42), 'perhaps 3'],
    [thumbnails(1, 3, (at) => `data-nr="${at}" title="Image ${at > 1 ? at + 1 : at}"`), 'perhaps 4'],
    [thumbnails(1, 0, (at) => `data-nr="${at}" style="${at === 2 ? 'outline: solid' : ''}"`), 'perhaps 2'],
    [thumbnails(1, 0, (at) => `data-nr="${at}" aria-pressed="${at === 2}"`), 'perhaps 2'],
    [thumbnails(1, 0, (at) => `data-nr="${at}" style="left: ${at}px"`), 'nothing'],
    [thumbnails(1, 2, (at) => `aria-label="Page ${at}"`), '2 of 5'],
    [thumbnails(40, 42, (at) => `aria-label="Page ${at}"`), 'perhaps 3'],
    [thumbnails(40, 40, (at) => `aria-label="Page ${at}"`), 'perhaps 40'],
    [
      `<ul>${from(1, 3, (at) => `<li class="${marked(at, 2)}"><a href="/issue/77/${at}">Page ${at}</a>`)}</ul>`,
      '2 of 3',
    ],
    [pagination(2), '2 of ?'],
    ['<p><a href="?1">1</a> <b>2</b> <a href="?3">3</a>', '2 of 3'],
    [
      `<ul>${from(1, 3, (at) => `<li class="${marked(at, 2)}" data-id="${at}"><a href="/book/${at}">Taufbuch ${at}</a>`)}</ul>`,
      'nothing',
    ],
    [
      `<div>${from(1, 3, (at) => `<div class="carousel-item ${marked(at, 2)}" data-slide="${at}">${thumbnail(at)}</div>`)}</div>`,
      'nothing',
    ],
    [
      `<ul>${from(1801, 3, (at) => `<li class="${marked(at, 1802)}"><a href="?${at}">${at}</a>`)}</ul>`,
      'nothing',
    ],
  ],
  'several at once': [
    ['<p>Image 2 of 120<p><input value="3"> / 120', '2 or 3'],
    ['<p>2 / 120<p>Page 131 of 560', '131 or 2'],
    ['<p>Image 2 of 120<p>Page 131 of 560', '2 of 120'],
    ['<h2>Bild 4</h2><p>Seite 2 von 120', '2 or 4'],
    [`<h2>Bild 4</h2>${pagination(2)}`, '2 or 4'],
    ['<h2>Bild 54</h2><select name="page"><option>a_0053<option selected>a_0054</select>', '2 of 2'],
    ['<h2>Bild 4</h2><input name="page" value="1">', 'perhaps 4'],
    [`<p>Image 3 of 5</p>${thumbnails(1, 2, (at) => `data-index="${at - 1}"`)}`, '3 or 2'],
    // A lightbox counts the thumbnails of one page.
    [`<p>Image 2 of 5</p>${thumbnails(1, 2)}${pagination(1)}`, '2 of ?'],
    [`<p>Image 2 of 5</p>${thumbnails(6, 7)}${pagination(2)}`, 'nothing'],
    [`<p>Image 7 of 60</p>${thumbnails(6, 7)}${pagination(2)}`, '7 of 60'],
  ],
};

describe.for(Object.entries(TABLES))('%s', ([, rows]) => {
  test.for(rows.map(([html, said]) => ({ html, said, shown: html.slice(0, 90) })))(
    '$said: $shown',
    async ({ html, said }) => expect(await read(html)).toBe(said),
  );
});

test('a list that is as long as the book by its record is the whole book', async () => {
  expect(await read(thumbnails(40, 42), 5)).toBe('3 of 5');
  expect(await read(thumbnails(40, 42), 120)).toBe('perhaps 3');
});

test('a list from the start that is far shorter than the recorded book gives no position', async () => {
  const list = thumbnails(1, 2, (at) => `data-index="${at - 1}"`);
  expect([await read(list, 5), await read(list, 120)]).toEqual(['2 of 5', 'perhaps 2']);
});

test("of lists that state their numbers, only a short one may be a record's images", async () => {
  const stating = (count) =>
    `<div>${from(1, count, (at) => `<a class="item ${marked(at, 2)}" title="Image ${at}">${thumbnail(at)}</a>`)}</div>`;
  expect([await read(stating(5), 120), await read(stating(20), 120)]).toEqual(['perhaps 2', '2 of 20']);
});

test('pages that are fewer than the images of the book by its record are no positions', async () => {
  const field = '<input aria-label="Page" value="2"> of 10';
  expect([await read(field, 10), await read(field, 12)]).toEqual(['2 of 10', 'perhaps 2']);
});

test.for([
  '<p>Blatt 2 von 5',
  '<input type="range" aria-label="Page" min="1" max="5" value="2">',
  thumbnails(1, 0, (at) => `data-nr="${at}" aria-pressed="${at === 2}"`),
])('a loose hint stays one, also if it counts as many as the book has: %#', async (html) =>
  expect(await read(html, 5)).toBe('perhaps 2'),
);
