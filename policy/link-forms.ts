/** How one site or viewer writes the address of a book, and that of an image in it. */
export interface LinkForm {
  /** The sites that have it. Without any it holds on whichever host. */
  scopes?: string[];
  /** Tried on all of the address that follows its host. */
  pattern: RegExp;
  /** The book alone, with `$1` for the pattern's groups. Null where the address names nothing but an image. */
  book: string | null;
  /** What follows the book's address in that of an image. None where an image has a name or id of its own. */
  image?: (position: number) => string;
}

const inPath = (position: number): string => `/${position}`;
const asField = (name: string) => (position: number) => `&${name}=${position}`;
const universalViewer = (position: number): string => `#?cv=${position - 1}`;

/** The first that fits holds. These links are for the human, and none of them confirms a number. */
export const LINK_FORMS: LinkForm[] = [
  {
    scopes: ['digi.ceskearchivy.cz'],
    pattern: /^((?:\/[a-z]{2})?\/\d+)(?=[/?#]|$)/,
    book: '$1',
    image: inPath,
  },
  { scopes: ['data.matricula-online.eu'], pattern: /^([^?#]*)/, book: '$1', image: (n) => `?pg=${n}` },
  { scopes: ['ebadatelna.soapraha.cz'], pattern: /^(\/[ad]\/\d+)/, book: '$1', image: inPath },
  { scopes: ['ebadatelna.soapraha.cz'], pattern: /\/matrikaId\/(\d+)/, book: '/d/$1', image: inPath },
  {
    scopes: ['katalog.ahmp.cz', 'nacr.cz'],
    pattern: /^([\w/]*\/permalink\?xid=[\w-]+)/,
    book: '$1',
    image: asField('scan'),
  },
  { pattern: /^([\w/]*\/permalink\?xid=[\w-]+)&scan=\d{1,4}(?:[&#]|$)/, book: '$1', image: asField('scan') },
  { scopes: ['szukajwarchiwach.gov.pl'], pattern: /\/skan\/-\/skan\//, book: null },
  {
    scopes: ['szukajwarchiwach.gov.pl'],
    pattern: /^((?:\/[a-z]{2})?\/jednostka\/-\/jednostka\/\d+)/,
    book: '$1',
    image: (n) => `#scan${n}`,
  },
  {
    scopes: ['media.digitalarkivet.no'],
    pattern: /^((?:\/[a-z]{2})?)\/(?:view|[a-z]{2}\/contents)\/(\d+)/,
    book: '$1/view/$2',
    image: inPath,
  },
  { scopes: ['digitalarkivet.no'], pattern: /^\/(?:URN:NBN:no-a1450-)?[a-z]{2}\d{14}/i, book: null },
  {
    scopes: ['digitale-sammlungen.de'],
    pattern: /^((?:\/[a-z]{2})?\/view\/bsb\d+)/,
    book: '$1',
    image: (n) => `?page=${n}`,
  },
  // The number after the batch is that of a file, and a batch may lack some.
  {
    scopes: ['riksarkivet.se'],
    pattern: /^(\/bildvisning\/\w{8})(?:_\d+)?(?=[?#]|$)/,
    book: '$1',
    image: universalViewer,
  },
  {
    scopes: ['registers.nli.ie'],
    pattern: /^(\/registers\/vtls\d+)/,
    book: '$1',
    image: (n) => `#page/${n}/mode/1up`,
  },
  // Without the `n` it would be the printed number.
  {
    scopes: ['archive.org'],
    pattern: /^(\/details\/[\w.-]+)(?=\/page\/|\/mode\/|\/?[?#]|\/?$)/,
    book: '$1',
    image: (n) => `/page/n${n - 1}/mode/1up`,
  },
  {
    scopes: ['babel.hathitrust.org'],
    pattern: /^(\/cgi\/pt\?)(?:[^#]*[&;])?(id=[^&;#]+)/,
    book: '$1$2',
    image: asField('seq'),
  },
  { scopes: ['gallica.bnf.fr'], pattern: /^(\/ark:\/12148\/b\w+)/, book: '$1', image: (n) => `/f${n}.item` },
  {
    scopes: ['anno.onb.ac.at'],
    pattern: /^(\/cgi-content\/anno\?aid=\w+&datum=\d{8})/,
    book: '$1',
    image: asField('seite'),
  },
  // French departments
  { pattern: /^(\/ark:\/\d+\/[\w.]+\/dao(?:grp|loc)?\/\d+)(?=[/?#]|$)/, book: '$1', image: inPath },

  // An image that was added later has the highest number, wherever it stands in the book.
  { scopes: ['landesarchiv-bw.de', 'la-bw.de'], pattern: /^([\w/.]*\?f=\d+-\d+)-\d+/, book: '$1' },
  { scopes: ['portafontium.eu', 'portafontium.cz'], pattern: /^(\/iipimage\/\d+)/, book: '$1' },
  { scopes: ['archives.cz'], pattern: /^(\/\w+\/permalink\/[\w-]+)\/\w/, book: '$1' },
  {
    scopes: ['genealodzy.pl'],
    pattern: /^\/index\.php\?op=pg&id=(\d+)(?:&se=)?&sy=(\w+)&kt=(\w+)/,
    book: '/id$1-sy$2-kt$3',
  },
  { scopes: ['antenati.cultura.gov.it'], pattern: /^(\/ark:\/12657\/an_ua\d+)\/\w/, book: '$1' },
  { scopes: ['familysearch.org'], pattern: /^\/ark:\/61903\/3:1:/, book: null },
  { scopes: ['archion.de'], pattern: /^\/p\/\w/, book: null },
  // A book's id, and then a page
  { pattern: /^(\/[^?#]*\d[^?#]*)\/(?:page|seite|strana|strona|vue)\/\d{1,4}\/?$/, book: '$1' },
  // ARON
  { pattern: /^([\w/]*\/apu\/[\w-]+\/dao\/[\w-]+)\/file\//, book: '$1' },
];

/**
 * Viewers that many sites run, known by a field of the address. Its other fields name the book, and so stay.
 * `image` is given the book's address without the fields that name an image.
 */
export const VIEWER_FORMS: { pattern: RegExp; image: (book: string, position: number) => string }[] = [
  // DFG-Viewer and Kitodo
  {
    pattern: /[?&]tx_dlf(?:\[|%5B)(?:id|page)(?:\]|%5D)=/i,
    image: (book, n) => withField(book, `tx_dlf%5Bpage%5D=${n}`),
  },
  {
    pattern: /[?&]set(?:\[|%5B)mets(?:\]|%5D)=/i,
    image: (book, n) => withField(book, `set%5Bimage%5D=${n}`),
  },
  // Universal Viewer, which may keep its manifest in the fragment too
  {
    pattern: /#\?(?:[^#]*&)?cv=\d/,
    image: (book, n) => (book.includes('#') ? `${book}&cv=${n - 1}` : book + universalViewer(n)),
  },
];

function withField(book: string, field: string): string {
  const [page = ''] = book.split('#');
  return `${page}${page.includes('?') ? '&' : '?'}${field}`;
}

/** Fields of a query or a fragment that choose an image, or a view of it, on whichever site. */
export const IMAGE_FIELDS = [
  /^(?:image|img|scan|bild|snimek|skan|canvas)(?:_?(?:id|no|nr|index))?=/i,
  /^(?:page_?id|plik|gewaehlteSeite|cv|xywh)=/i,
  // `page=matrika` chooses a part of the site.
  /^(?:page(?:_?(?:no|nr|num|number))?|pg|pag|pagina|seq|seite|strana|stranka|strona|vue)=(?:[\d,]|%2C|uuid|P[APRT]\d)/i,
  /^(?:tx_dlf|set)(?:\[|%5B)(?:page|image|double)(?:\]|%5D)=/i,
];

/** A fragment that is nothing but a place in the book. */
export const IMAGE_FRAGMENT = /^#(?:\/?(?:scan|page|image|img|bild|p)[/_-]?n?)?\d{1,6}(?:\/|$)/i;
