import { startsLikeImage } from '../platform/image-formats.ts';

export type ContentKind = 'image' | 'pdf' | 'zip' | 'recording' | 'html' | 'text' | 'other';

/** First bytes, read as Latin-1. They are believed before the type that a server names. */
const SIGNATURES: [ContentKind, RegExp][] = [
  /* eslint-disable no-control-regex -- these are binary formats */
  ['pdf', /^\s*%PDF-/],
  ['zip', /^PK\x03\x04/],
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

export function charsetOf(contentType: string | undefined): string | undefined {
  return /charset\s{0,9}=\s{0,9}["']?\s{0,9}([\w:.-]{1,40})/i.exec(contentType ?? '')?.[1];
}

export function contentKindOf(contentType: string | undefined, start: Buffer): ContentKind {
  const first = start.toString('latin1');
  if (startsLikeImage(first)) return 'image';
  const type = mediaTypeOf(contentType);
  const [kind] =
    SIGNATURES.find(([, signature]) => signature.test(first)) ??
    TYPES.find(([, name]) => name.test(type)) ??
    [];
  return kind ?? (/^(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|body)/i.test(first) ? 'html' : 'other');
}
