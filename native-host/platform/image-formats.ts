/** What is taken, each by the extension under which it is filed. */
export const FORMAT_NAMES = {
  jpg: 'JPEG',
  png: 'PNG',
  tif: 'TIFF',
  webp: 'WebP',
  gif: 'GIF',
  jp2: 'JPEG 2000',
  avif: 'AVIF',
  heic: 'HEIC',
};

export type ImageKind = keyof typeof FORMAT_NAMES;

/* eslint-disable no-control-regex -- these are the first bytes of binary formats */
export const FILED_FORMATS: [ImageKind, RegExp][] = [
  ['jpg', /^\xff\xd8\xff/],
  ['png', /^\x89PNG\r\n\x1a\n/],
  ['tif', /^(?:II[*+]\0|MM\0[*+])/],
  ['webp', /^RIFF.{4}WEBP/s],
  ['gif', /^GIF8[79]a/],
  ['jp2', /^(?:\0\0\0\x0cjP {2}|\xff\x4f\xff\x51)/],
  ['avif', /^.{4}ftyp(?:avi[fs]|m[is]f1(?:.{4}){1,5}avif)/s],
  ['heic', /^.{4}ftyp(?:he[iv][cxms]|m[is]f1)/s],
];

/** Images that no decoder of ours can verify. */
export const UNSUPPORTED_FORMATS: [string, RegExp][] = [
  ['JPEG XL', /^(?:\0\0\0\x0cJXL |\xff\x0a)/],
  ['HEIF', /^.{4}ftypmif[23]/s],
  ['JPEG XR', /^II\xbc\x01/],
  ['Photoshop', /^8BPS\0/],
  ['camera RAW', /^(?:.{4}ftypcrx |FUJIFILMCCD-RAW|IIR[OS]\x08\0|IIU\0)/s],
  ['DjVu', /^AT&TFORM/],
  ['BMP', /^BM.{4}\0{4}/s],
];
/* eslint-enable no-control-regex */

/** Whether the first bytes, read as Latin-1, are those of any raster image, taken or not. */
export function startsLikeImage(head: string): boolean {
  return [...FILED_FORMATS, ...UNSUPPORTED_FORMATS].some(([, sign]) => sign.test(head));
}
