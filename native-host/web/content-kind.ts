import { startsLikeImage } from '../platform/image-formats.ts';

export type ContentKind = 'image' | 'pdf' | 'zip' | 'recording' | 'gedcom' | 'html' | 'text' | 'other';

/** First bytes, read as Latin-1. They are believed before the type that a server names. */
const SIGNATURES: [ContentKind, RegExp][] = [
  /* eslint-disable no-control-regex -- these are binary formats */
  ['pdf', /^\s*%PDF-/],
  ['zip', /^PK\x03\x04/],
  ['recording', /^(?:ID3[\x02-\x04]|OggS\0|fLaC|RIFF.{4}(?:WAVE|AVI )|\x1a\x45\xdf\xa3|\0.{3}ftyp)/s],
  // A script that sends a file may print a mark or a warning first. Viewers pass over a kilobyte of that.
  ['pdf', /^.{0,1024}?%PDF-\d\.\d\s.{0,200}?\d\s0\sobj\b/s],
  /* eslint-enable no-control-regex */
];

const TYPES: [ContentKind, RegExp][] = [
  ['image', /^image\//],
  ['recording', /^(?:audio|video)\//],
  ['html', /^(?:text\/html|application\/xhtml\+xml)$/],
  ['text', /^text\/|[/+](?:json|xml)$/],
];

/** What a server says of any download, or of a table that is meant for a spreadsheet. */
const VAGUE_TYPE = /^$|octet-stream$|download$|unknown$|excel$|csv$/;
const GEDCOM = /^\s*0[ \t]+HEAD[ \t]*[\r\n]/i;
const MARKUP =
  /^\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|!--|(?:html|head|body|meta|title|frameset|script|style|div|p|h\d|table|a|b|br|font|center|pre|form)[\s/>])/i;
// eslint-disable-next-line no-control-regex -- no text holds these
const BINARY = /[\0-\x08\x0e-\x19\x1c-\x1f]/;

/** The start of a text, in which its ASCII letters can be read whatever the encoding. */
export function asciiOf(start: Buffer): string {
  const first = start.toString('latin1');
  const isWide = /^(?:\xff\xfe|\xfe\xff|[\s0<]\0|\0[\s0<])/.test(first);
  const narrow = isWide ? first.replaceAll('\0', '') : first;
  return narrow.replace(/^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)+/, '');
}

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
  const ascii = asciiOf(start);
  if (GEDCOM.test(ascii)) return 'gedcom';
  const [kind] =
    SIGNATURES.find(([, signature]) => signature.test(first)) ??
    TYPES.find(([, name]) => name.test(type)) ??
    [];
  if (kind) return kind;
  if (MARKUP.test(ascii)) return 'html';
  return VAGUE_TYPE.test(type) && ascii !== '' && !BINARY.test(ascii) ? 'text' : 'other';
}
