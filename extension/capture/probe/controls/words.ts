// The words by which pages name their controls, in lower case and without accents.
const WORDS = {
  image: [
    ...['image', 'scan', 'picture', 'photo'], // English, French
    ...['bild', 'aufnahme', 'digitalisat'], // German, Swedish
    ...['snim(?:ek|k[auy])', 'obraz(?:ek|ok|k[uy])?', 'sken[uy]?'], // Czech, Slovak
    ...['skan(?:u|y|ow)?', 'zdjeci[ae]'], // Polish
    ...[
      'vue',
      'immagin[ei]',
      'image[mn]',
      'afbeelding',
      'opname',
      'billede',
      'kuva',
      'kep',
      'slika',
      'posnetek',
    ],
    ...['изображение', 'снимок', 'кадр', 'скан', 'зображення'],
  ],
  page: [
    ...[
      'page',
      'seite',
      'stran(?:a|y|k[auy])?',
      'str',
      'stron[ay]',
      'pagin[ae]',
      'pag',
      'sid[ae]',
      'sivu',
      'oldal',
    ],
    ...['страница', 'сторінка'],
  ],
  of: [
    ...[
      '(?:out )?of',
      'von(?: insgesamt)?',
      'z[eo]?(?: celkem)?',
      'd[ei]',
      'sur?',
      'a[vf]',
      'van',
      'od',
      'din',
    ],
    '[иі]?з',
  ],
  number: ['number', 'nummer', 'numero', 'cislo', 'nr', 'no', 'c', 'n'],
  /** What is counted beside a book, and holds many images. */
  volume: [
    ...['vol(?:ume)?', 'book', 'part', 'box', 'r(?:oll|eel)', 'film', 'step'],
    ...['band', 'buch', 'teil', 'svazek', 'kniha', 'dil', 'tome?', 'ksiega'],
  ],
  gallery: ['thumb(?:nail)?', 'miniatur[aky]{0,2}', 'vignette', 'nahledy?', 'vorschau', 'gall?er(?:y|i[ae])'],
  counter: ['counter', 'pager', 'pagination', 'paging', 'position'],
  result: [
    'result(?:at)?',
    '(?:such)?ergebnis(?:se)?',
    'treffer',
    'vysledk(?:y|u|um|ov)',
    'wynik(?:i|ow)',
    'risultati',
  ],
  hit: ['hit', 'snippet', 'match'],
  next: [
    ...['next', 'weiter', 'nachste[rs]?', 'vorwarts', 'dalsi', 'nasledujici', 'nastepn[aey]', 'suivant'],
    ...['successiv[ao]', 'neste', 'nasta', 'volgende', 'siguiente', 'kovetkezo'],
  ],
  previous: [
    ...['prev(?:ious)?', 'zuruck', 'vorherige[rs]?', 'predchozi', 'poprzedni[ae]?', 'precedent'],
    ...['forrige', 'foregaende', 'vorige', 'anterior', 'elozo'],
  ],
  /** A control with one of these in its name sets something else. */
  setting: [
    ...[
      'per page',
      'pro seite',
      'par page',
      'na strance',
      'na stronie',
      'limit',
      'size',
      'format',
      'quality',
    ],
    ...['zoom', 'scale', 'rotat(?:e|ion)', 'brightness', 'contrast', 'width', 'height', 'lang(?:uage)?'],
    ...[
      'year',
      'jahr',
      'rok',
      'annee',
      'result(?:at)?',
      'treffer',
      'hit',
      'quantity',
      'print',
      'download',
      'export',
    ],
  ],
};

type Meaning = keyof typeof WORDS;

/** Plurals, and the compounds that names are made of. */
const ENDING = '(?:e?[nrs]?)(?:nummer|number|num|nr|no|zahl|link|liste?|wahl|auswahl|select(?:or)?)?';

export const anyWordFor = (meaning: Meaning): string => `(?:${WORDS[meaning].join('|')})`;

export const plain = (text: string): string =>
  text.normalize('NFD').replace(/\p{M}/gu, '').replace(/\s+/g, ' ').trim().toLowerCase();

const PATTERNS = Object.fromEntries(
  Object.entries(WORDS).map(([meaning, words]) => [meaning, new RegExp(` (?:${words.join('|')})${ENDING} `)]),
) as Record<Meaning, RegExp>;

/** Whether a text, or a name such as `imageNo` or `tx_dlf[page]`, has a word of that meaning. */
export function says(name: string, meaning: Meaning): boolean {
  const words = plain(name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')).replace(/\P{L}+/gu, ' ');
  return PATTERNS[meaning].test(` ${words} `);
}

/** All that names an element, for a reader or for a script. */
export function nameOf(element: Element | null): string {
  if (!element) return '';
  const labels = (element as Partial<HTMLInputElement>).labels ?? [];
  const ownWords = (label: Element): string[] =>
    [...label.childNodes].flatMap((node) => (node.contains(element) ? [] : (node.textContent ?? '')));
  const names = ['aria-label', 'title', 'name', 'id', 'class', 'placeholder', 'rel', 'alt'];
  return [...names.map((name) => element.getAttribute(name)), ...[...labels].flatMap(ownWords)].join(' ');
}

const NUMBER = String.raw`(\d{1,5})`;
const OF = `(?:[/|]|${anyWordFor('of')})`;
const numbered = (meaning: Meaning): RegExp =>
  new RegExp(String.raw`^${anyWordFor(meaning)}\W{0,3}${NUMBER}(?: ?${OF} ?${NUMBER})?$`);
const NUMBERED = { image: numbered('image'), page: numbered('page') };

/** The numbers in "Bild 7" and "Image 7 sur 168". */
export function numberNamedIn(
  text: string | null,
  meaning: keyof typeof NUMBERED = 'image',
): { position: number; count: number | undefined } | undefined {
  const [, position, count] = NUMBERED[meaning].exec(plain(text ?? '')) ?? [];
  return position === undefined
    ? undefined
    : { position: Number(position), count: Number(count) || undefined };
}

/** A pattern for the word before a number, as in "Bild ", "image #" and "snimek c. ". */
export const wordBefore = (meaning: 'image' | 'page'): string =>
  String.raw`(?<![\p{L}_])${anyWordFor(meaning)}\W{0,3}(?:${anyWordFor('number')}\W{1,3})?`;

/** `#scan40`, `#page/40`, and Universal Viewer's `#?cv=39`. */
export const IN_FRAGMENT = new RegExp(
  String.raw`(?<=(?<![a-z])(?:cv|${anyWordFor('image')}|${anyWordFor('page')})[=/_-]?)\d+(?![\d.])`,
  'gi',
);
