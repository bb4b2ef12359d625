/** What is taken, each by the extension under which it is filed. */
export type ImageKind = 'jpg' | 'png' | 'tif' | 'webp' | 'gif';

/* eslint-disable no-control-regex -- these are the first bytes of binary formats */
export const FILED_FORMATS: [ImageKind, RegExp][] = [
  ['jpg', /^\xff\xd8\xff/],
  ['png', /^\x89PNG\r\n\x1a\n/],
  ['tif', /^(?:II[*+]\0|MM\0[*+])/],
  ['webp', /^RIFF.{4}WEBP/s],
  ['gif', /^GIF8[79]a/],
];

/** Images that no decoder of ours can verify. */
export const UNSUPPORTED_FORMATS: [string, RegExp][] = [
  ['JPEG 2000', /^(?:\0\0\0\x0cjP {2}|\xff\x4f\xff\x51)/],
  ['JPEG XL', /^(?:\0\0\0\x0cJXL |\xff\x0a)/],
  ['AVIF', /^.{4}ftypavi[fs]/s],
  ['HEIC', /^.{4}ftyp(?:he[iv][cxms]|m[is]f1)/s],
  ['DjVu', /^AT&TFORM/],
  ['BMP', /^BM.{4}\0{4}/s],
];
/* eslint-enable no-control-regex */

/** Whether the first bytes, read as Latin-1, are those of any raster image, taken or not. */
export function startsLikeImage(head: string): boolean {
  return [...FILED_FORMATS, ...UNSUPPORTED_FORMATS].some(([, sign]) => sign.test(head));
}
