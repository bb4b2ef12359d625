import { covers, parseAddress } from './address.ts';

interface Form {
  /** The site that has it. Without one it holds on whichever host. */
  scope?: string;
  pattern: RegExp;
  /** The number that the address gives the book's first image. */
  first: number;
  sure: boolean;
}

/**
 * Where viewers keep the position in their address. A form that is not `sure` may mean something else in
 * another viewer, name a whole spread, or stay behind as the viewer is turned.
 */
const FORMS: Form[] = [
  { scope: 'digi.ceskearchivy.cz', pattern: /^(?:\/[a-z]{2})?\/\d+\/(\d+)/, first: 1, sure: true },
  { scope: 'data.matricula-online.eu', pattern: /^[^#]*?[?&]pg=(\d+)/, first: 1, sure: true },
  // DFG-Viewer and Kitodo
  { pattern: /[?&]tx_dlf(?:\[|%5B)page(?:\]|%5D)=(\d{1,6})(?:[&#]|$)/i, first: 1, sure: true },
  // Szukaj w Archiwach
  { pattern: /\/jednostka\/[^#]*#scan(\d{1,6})$/, first: 1, sure: true },
  // Prague city archive, Národní archiv
  { pattern: /\/permalink\?xid=[\w-]+&scan=(\d{1,6})(?:[&#]|$)/, first: 1, sure: true },

  { scope: 'ebadatelna.soapraha.cz', pattern: /^\/[ad]\/\d+\/(\d{1,6})(?!\d)/, first: 1, sure: false },
  {
    scope: 'media.digitalarkivet.no',
    pattern: /^(?:\/[a-z]{2})?\/view\/\d+\/(\d{1,6})(?!\d)/,
    first: 1,
    sure: false,
  },
  {
    scope: 'familysearch.org',
    pattern: /\/3:1:[\w-]+\?(?:[^#]*&)?i=(\d{1,6})(?:[&#]|$)/,
    first: 0,
    sure: false,
  },
  // French departments. The path may keep the image that the book was opened at, while the query follows the viewer.
  { pattern: /^\/ark:[^?]+\?id=[^&]*?%2Fcanvas%2F\d+%2F(\d{1,6})(?:[&#]|$)/i, first: 1, sure: false },
  { pattern: /^\/ark:\/\d+\/[\w.]+\/dao(?:grp|loc)?\/\d+\/(\d{1,6})(?:[/?#]|$)/, first: 1, sure: false },
  { pattern: /(?:[?&](?:scan|pg|seq)=|#scan)(\d{1,6})(?:[&#]|$)/i, first: 1, sure: false },
  // Universal Viewer
  { pattern: /#[^#]*\bcv=(\d{1,6})(?:&|$)/, first: 0, sure: false },
];

function positionBy(counts: (form: Form) => boolean, url: string): number | undefined {
  const address = parseAddress(url);
  const place = address ? address.path + address.query + address.fragment : url;
  const positions = FORMS.filter(counts).flatMap(({ scope, pattern, first }) => {
    const holds = scope === undefined || covers(scope, address?.host ?? '');
    const digits = holds ? pattern.exec(place)?.[1] : undefined;
    return digits === undefined ? [] : Number(digits) - first + 1;
  });
  return positions[0];
}

/** The position that an address is known to name. It confirms a number. */
export const positionInAddress = (url: string): number | undefined => positionBy(({ sure }) => sure, url);

/** The same on a site whose addresses are known so well that they also tell its books apart. */
export const positionByScheme = (url: string): number | undefined =>
  positionBy(({ sure, scope }) => sure && scope !== undefined, url);

/** The position that an address seems to name. It confirms none, but is proposed to the human and refuses another. */
export const likelyPositionIn = (url: string): number | undefined => positionBy(() => true, url);
