import { positionByScheme } from './image-link.ts';

/**
 * Where viewers keep the position in their address, on whichever host. A form that is not `sure` may mean
 * something else in another viewer, or name a whole spread.
 */
const FORMS = [
  // DFG-Viewer and Kitodo
  { pattern: /[?&]tx_dlf(?:\[|%5B)page(?:\]|%5D)=(\d{1,6})(?:[&#]|$)/i, first: 1, sure: true },
  // Szukaj w Archiwach
  { pattern: /\/jednostka\/[^#]*#scan(\d{1,6})$/, first: 1, sure: true },
  // Prague city archive, Národní archiv
  { pattern: /\/permalink\?xid=[\w-]+&scan=(\d{1,6})(?:[&#]|$)/, first: 1, sure: true },
  { pattern: /(?:[?&](?:scan|pg|seq)=|#scan)(\d{1,6})(?:[&#]|$)/i, first: 1, sure: false },
  // Universal Viewer
  { pattern: /#.*\bcv=(\d{1,6})(?:&|$)/, first: 0, sure: false },
];

function positionBy(forms: typeof FORMS, url: string): number | undefined {
  const positions = forms.flatMap(({ pattern, first }) => {
    const digits = pattern.exec(url)?.[1];
    return digits === undefined ? [] : Number(digits) - first + 1;
  });
  return positions[0];
}

/** The position that an address is known to name. It confirms a number. */
export const positionInAddress = (url: string): number | undefined =>
  positionByScheme(url) ??
  positionBy(
    FORMS.filter(({ sure }) => sure),
    url,
  );

/** The position that an address seems to name. It confirms none, but is proposed to the human and refuses another. */
export const likelyPositionIn = (url: string): number | undefined => positionBy(FORMS, url);
