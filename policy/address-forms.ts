/** Addresses that are known to name an image by its position in the book. */
const FORMS = [
  // DFG-Viewer and Kitodo
  /[?&]tx_dlf(?:\[|%5B)page(?:\]|%5D)=(\d+)(?:[&#]|$)/i,
  // Szukaj w Archiwach
  /\/jednostka\/[^#]*#scan(\d+)$/,
  // Prague city archive, Národní archiv
  /\/permalink\?xid=[\w-]+&scan=(\d+)(?:[&#]|$)/,
];

export function positionInAddress(url: string): number | undefined {
  const position = FORMS.map((form) => form.exec(url)?.[1]).find(Boolean);
  return position === undefined ? undefined : Number(position);
}
