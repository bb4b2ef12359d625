export type ContentKind = 'image' | 'pdf' | 'recording' | 'html' | 'text' | 'other';

/** First bytes, read as Latin-1. They are believed before the type that a server names. */
const SIGNATURES: [ContentKind, RegExp][] = [
  /* eslint-disable no-control-regex -- these are binary formats */
  ['image', /^(?:\xff\xd8\xff|\x89PNG|GIF8[79]a|II[*+]\0|MM\0[*+]|BM.{4}\0{4}|RIFF.{4}WEBP|AT&TFORM)/s],
  ['image', /^(?:\0\0\0\x0c(?:jP {2}|JXL )|\xff\x4f\xff\x51|\xff\x0a|.{4}ftyp(?:avi[fs]|hei[cx]|m[is]f1))/s],
  ['pdf', /^\s*%PDF-/],
  ['recording', /^(?:ID3[\x02-\x04]|OggS\0|fLaC|RIFF.{4}(?:WAVE|AVI )|\x1a\x45\xdf\xa3|\0.{3}ftyp)/s],
  /* eslint-enable no-control-regex */
];

const TYPES: [ContentKind, RegExp][] = [
  ['image', /^image\//],
  ['recording', /^(?:audio|video)\//],
  ['html', /^(?:text\/html|application\/xhtml\+xml)$/],
  ['text', /^text\/|[/+](?:json|xml)$/],
];

export function mediaTypeOf(contentType: string | undefined): string {
  return (contentType ?? '').split(';', 1).join('').trim().toLowerCase();
}

export function kindOf(contentType: string | undefined, start: Buffer): ContentKind {
  const first = start.toString('latin1');
  const type = mediaTypeOf(contentType);
  const [kind] =
    SIGNATURES.find(([, signature]) => signature.test(first)) ??
    TYPES.find(([, name]) => name.test(type)) ??
    [];
  return kind ?? (/^(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|body)/i.test(first) ? 'html' : 'other');
}
