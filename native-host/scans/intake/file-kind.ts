import { Refusal } from './refusal.ts';

/** What is taken, each by the extension under which it is filed. */
export type ImageKind = 'jpg' | 'png' | 'tif' | 'webp' | 'gif';

/* eslint-disable no-control-regex -- these are the first bytes of binary formats */
const TAKEN: [ImageKind, RegExp][] = [
  ['jpg', /^\xff\xd8\xff/],
  ['png', /^\x89PNG\r\n\x1a\n/],
  ['tif', /^(?:II[*+]\0|MM\0[*+])/],
  ['webp', /^RIFF.{4}WEBP/s],
  ['gif', /^GIF8[79]a/],
];

/** Images that no decoder of ours can verify. */
const UNSUPPORTED: [string, RegExp][] = [
  ['JPEG 2000', /^(?:\0\0\0\x0cjP {2}|\xff\x4f\xff\x51)/],
  ['JPEG XL', /^(?:\0\0\0\x0cJXL |\xff\x0a)/],
  ['AVIF', /^.{4}ftypavi[fs]/s],
  ['HEIC', /^.{4}ftyp(?:he[iv][cxms]|m[is]f1)/s],
  ['DjVu', /^AT&TFORM/],
  ['BMP', /^BM.{4}\0{4}/s],
];
const ZIP = /^PK\x03\x04/;
/* eslint-enable no-control-regex */

/** A file's kind by its content. Its name says nothing. */
export function kindOf(bytes: Buffer): ImageKind | 'pdf' {
  if (bytes.length === 0) throw new Refusal('empty');
  const head = bytes.toString('latin1', 0, 2048);
  const kind = TAKEN.find(([, sign]) => sign.test(head))?.[0];
  if (kind) return kind;

  const format = UNSUPPORTED.find(([, sign]) => sign.test(head))?.[0];
  if (format) throw new Refusal('unsupported-format', { format });
  if (ZIP.test(head)) throw new Refusal('packed');
  // Without its zero bytes, UTF-16 reads like any other text.
  const text = head.replaceAll('\0', '');
  if (/<(?:!doctype html|html|head|body)\b|^From: <Saved by /i.test(text)) throw new Refusal('web-page');
  if (/<svg\b/i.test(text)) throw new Refusal('svg');
  if (head.slice(0, 1024).includes('%PDF-')) return 'pdf';
  throw new Refusal('not-an-image');
}

/** Whether the first bytes, read as Latin-1, are those of any raster image, taken or not. */
export function startsLikeImage(head: string): boolean {
  return [...TAKEN, ...UNSUPPORTED].some(([, sign]) => sign.test(head));
}
