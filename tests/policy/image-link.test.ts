import { describe, expect, it } from 'vitest';
import { likelyPositionIn, positionInAddress } from '../../policy/address-forms.ts';
import { readBookPage } from '../../policy/book-page.ts';
import { bookLink, linkToImage, pageOfImage } from '../../policy/image-link.ts';

const DFG = 'https://dfg-viewer.de/show?';
const METS = 'tx_dlf%5Bid%5D=https%3A%2F%2Fwww.gda.bayern.de%2Fmets%2F296ac728';
const ALSACE = 'https://archives67.alsace.eu/ark:/78665/1928043/dao/0';
const ALSACE_AT_4 = `${ALSACE}/1/idsearch:RECH_84?id=https%3A%2F%2Farchives67.alsace.eu%2Fark%3A%2F78665%2F1928043%2Fcanvas%2F0%2F4&vx=3`;
const ACTA = 'https://www.mza.cz/actapublica/matrika/detail/5912';
const FAMILY_SEARCH = 'https://www.familysearch.org/ark:/61903/3:1:33SQ-GYWJ-TMS?i=44';

describe('the page of image 40', () => {
  it.each([
    ['https://ebadatelna.soapraha.cz', '/d/3726/2', '/d/3726/40'],
    ['https://ebadatelna.soapraha.cz', '/pages/MatrikaPage/matrikaId/4888', '/d/4888/40'],
    [
      'https://katalog.ahmp.cz/pragapublica/permalink',
      '?xid=7BAF&fcDb=&modeView=MOSAIC',
      '?xid=7BAF&scan=40',
    ],
    ['https://katalog.ahmp.cz/pragapublica/permalink', '?xid=7BAF&scan=3#scan3', '?xid=7BAF&scan=40'],
    ['https://www.szukajwarchiwach.gov.pl/en/jednostka/-/jednostka/3370044', '#scan4', '#scan40'],
    ['https://media.digitalarkivet.no', '/en/view/11769/132', '/en/view/11769/40'],
    ['https://media.digitalarkivet.no', '/kb/contents/1953', '/view/1953/40'],
    ['https://www.digitale-sammlungen.de/de/view/bsb10716142', '?page=20,21', '?page=40'],
    ['https://sok.riksarkivet.se/bildvisning/C0055812', '_00226#?c=&cv=225&xywh=1', '#?cv=39'],
    ['https://registers.nli.ie/registers/vtls000632250', '#page/150/mode/1up', '#page/40/mode/1up'],
    [
      'https://archive.org/details/dugdalesvisitati03dugd',
      '/page/89/mode/1up?view=theater',
      '/page/n39/mode/1up',
    ],
    ['https://babel.hathitrust.org/cgi/pt?id=mdp.39015031227203', '&view=1up&seq=79', '&seq=40'],
    ['https://gallica.bnf.fr/ark:/12148/btv1b9059254q', '/f1.zoom', '/f40.item'],
    ['https://anno.onb.ac.at/cgi-content/anno?aid=bth&datum=19000127', '&seite=1#burg', '&seite=40'],
    ['https://recherche.archives.finistere.fr/ark:/72506/645577.1478933/daoloc/0', '/69', '/40'],
    [ALSACE, ALSACE_AT_4.slice(ALSACE.length), '/40'],
    [DFG, `tx_dlf%5Bdouble%5D=1&${METS}&tx_dlf%5Bpage%5D=11&cHash=28cd`, `${METS}&tx_dlf%5Bpage%5D=40`],
    [DFG, `${METS}&cHash=28cd`, `${METS}&tx_dlf%5Bpage%5D=40`],
    [`${DFG}set[mets]=https://arcinsys.hessen.de/arcinsys/mets?detailid=v28`, '', '&set%5Bimage%5D=40'],
    ['https://library.example/uv.html#?manifest=https://library.example/m/7', '&cv=3&xywh=1,2,3,4', '&cv=39'],
  ])('%s%s', (start, given, wanted) => {
    expect(pageOfImage(start + given, '38', 2)).toBe(start + wanted);
    expect(pageOfImage(start + wanted, '40', 0)).toBe(start + wanted);
  });
});

describe('an address that names an image in another way', () => {
  it.each([
    [ACTA, '?image=216000010-000253-003381-000000-004523-000000-00-B03598-00050.jp2', ''],
    ['https://aron.vychodoceskearchivy.cz/apu/620ba073-6edf/dao/1875fe9a', '/file/53fdd5ce', ''],
    [
      'https://www.digitalniknihovna.cz/mzk/view/uuid:5f1e',
      '?page=uuid:77aa&fulltext=Lhota',
      '?fulltext=Lhota',
    ],
    ['https://www.landesarchiv-bw.de/plink/?f=5-475861', '-377', ''],
    ...['strona', 'pageNo', 'vue', 'p'].map((field) => [
      'https://parish.example/v.php?id=9',
      `&${field}=7`,
      '',
    ]),
    ['https://parish.example/v/9', '/page/7', ''],
    ['https://www.portafontium.eu/iipimage/30073845', '/pistov-standesamt-03_0050-o?x=1', ''],
    ['https://antenati.cultura.gov.it/ark:/12657/an_ua19944535', '/w9DWR8x', ''],
    ['https://digi.archives.cz/da/permalink?xid=be8453fc', '&scan=39868a1b', ''],
    [
      'https://skanoteka.genealodzy.pl',
      '/index.php?op=pg&id=5545&se=&sy=4500&kt=1&plik=301.jpg',
      '/id5545-sy4500-kt1',
    ],
    ['https://www.archion.de/en/viewer/?type=churchRegister&uid=113568', '&pageId=31765493', ''],
    ['https://parish.example/view?obec=%8E%EF%E1r', '&scan=5', ''],
    ['https://parish.example/book/7', '#page/12/mode/2up', ''],
    ['https://parish.example/#/book/7', '?image=3', ''],
    ['https://parish.example/index.php?page=matrika&id=7#about', '', ''],
  ])('%s%s gives only the book', (start, given, wanted) => {
    expect(pageOfImage(start + given, '40', 0)).toBeUndefined();
    expect(bookLink(start + given)).toBe(start + wanted);
  });

  it.each([
    FAMILY_SEARCH,
    'https://www.archion.de/p/d9576172e0/',
    'https://www.digitalarkivet.no/kb20050822020030',
  ])('%s gives no book', (url) => expect(bookLink(url)).toBeUndefined());
});

it.each([
  ['https://ebadatelna.soapraha.cz/d/3726/2', 2],
  ['https://media.digitalarkivet.no/view/1953/30', 30],
  ['https://recherche.archives.finistere.fr/ark:/72506/1373195/daogrp/0/4', 4],
  [ALSACE_AT_4, 4],
  [FAMILY_SEARCH, 45],
])('%s is a hint, and confirms no number', (url, position) => {
  expect(likelyPositionIn(url)).toBe(position);
  expect(positionInAddress(url)).toBeUndefined();
});

it('a book that was recorded at one of its images is known at another', () => {
  const book = { url: 'https://ebadatelna.soapraha.cz/d/3726/2', offset: 0 };
  expect(readBookPage(book, 'https://ebadatelna.soapraha.cz/d/3726/9')).toEqual({
    is: 'this-book',
    number: '9',
  });
  expect(readBookPage(book, 'https://ebadatelna.soapraha.cz/d/3727/9')).toEqual({ is: 'another-book' });
});

describe("a citation's link", () => {
  const [first, own] = [`${ACTA}?image=00010.jp2`, `${ACTA}?image=00400.jp2`];
  const TREBON = 'https://digi.ceskearchivy.cz/4215';
  const OTHER = 'https://parish.example/book/7';

  it.each([
    ['the book alone, where only another image is known', first, {}, ACTA],
    ["not the book's address that a download has taken over", first, { url: first }, ACTA],
    ['the page that the image was saved from', first, { url: own }, own],
    ['not the address at which the viewer was opened', null, { url: first, leafed: true }, ACTA],
    ['not a page that names another position', OTHER, { url: `${OTHER}?scan=3` }, OTHER],
    [
      "the book's address, where it names this very image",
      `${OTHER}?scan=40`,
      { url: `${OTHER}?scan=40` },
      `${OTHER}?scan=40`,
    ],
    ['a page that names the image by an id', OTHER, { url: `${OTHER}?scan=58213` }, `${OTHER}?scan=58213`],
    ["in the site's form, also with no address of the book", null, { url: `${TREBON}/3` }, `${TREBON}/40`],
    ['none, where the book has no address of its own', FAMILY_SEARCH, { url: FAMILY_SEARCH }, undefined],
  ])('is %s', (_, url, source, link) => {
    expect(linkToImage({ url, offset: 0 }, { number: '40', source }, false)).toBe(link);
  });

  it('of a lettered image is the book', () => {
    expect(linkToImage({ url: `${TREBON}/9`, offset: 0 }, { number: '9a', source: {} }, false)).toBe(TREBON);
  });

  it('of an unconfirmed image is the page that the picture came from', () => {
    const book = { url: 'https://sok.riksarkivet.se/bildvisning/C0055812', offset: 0 };
    const image = { number: '40', source: { url: `${book.url}_00226` } };
    expect(linkToImage(book, image, true)).toBe(image.source.url);
  });
});
