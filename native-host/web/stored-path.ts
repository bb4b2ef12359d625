import { createHash } from 'node:crypto';
import { lstatSync, mkdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Address } from '../../policy/address.ts';
import { StromError } from '../../protocol/errors.ts';
import { RESERVED_ON_WINDOWS } from '../research/file-name.ts';

const MAX_NAME_BYTES = 120;
const MAX_PATH_BYTES = 400;
const MAX_DEPTH = 20;

/** `@` is escaped in every name that comes from an address, so our own names can meet none of those. */
const UNSAFE = /[<>:"/\\|?*%@\p{Cc}\p{Cf}\p{Cn}\p{Zl}\p{Zp}]|^[. ]|[. ]$/gu;
/** Names that an agent would read as its instructions, or that mark a research. */
const RESERVED_NAMES = /^(?:(?:claude|agents|gemini)(?:\.\w+)?\.md|research\.db)$/i;

function escaped(character: string): string {
  return Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&');
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}

function shortened(name: string): string {
  if (Buffer.byteLength(name) <= MAX_NAME_BYTES) return name;
  const extension = /\.[a-z0-9]{1,5}$/i.exec(name)?.[0] ?? '';
  return `${Array.from(name).slice(0, 20).join('')}@${digest(name)}${extension}`;
}

function readable(segment: string): string {
  try {
    return decodeURIComponent(segment).normalize('NFC').replace(UNSAFE, escaped);
  } catch {
    // Not UTF-8, as on older sites: the escapes stay as they are.
    return `@${segment.replace(UNSAFE, (character) => (character === '%' ? '%' : escaped(character)))}`;
  }
}

function nameOf(segment: string): string {
  const name = readable(segment);
  return shortened(RESERVED_ON_WINDOWS.test(name) || RESERVED_NAMES.test(name) ? `@${name}` : name);
}

/** The folders and the file for an address: its host and path, in names that every file system takes. */
export function storedNames({ host, path }: Address): string[] {
  const segments = path.split('/').slice(1);
  const names = [host, ...segments].map(
    (segment, index) => nameOf(segment) || (index === segments.length ? '@index' : '@empty'),
  );
  if (names.length <= MAX_DEPTH && Buffer.byteLength(names.join('/')) <= MAX_PATH_BYTES) return names;
  return [...names.slice(0, 1), `@${digest(names.join('/'))}`, ...names.slice(-1)];
}

/** A link is no folder of ours: it could lead anywhere. */
function isFolder(path: string): boolean | undefined {
  return lstatSync(path, { throwIfNoEntry: false })?.isDirectory();
}

function folderIn(parent: string, name: string): string {
  const diverted = join(parent, `${name}@folder`);
  const folder = isFolder(diverted) || isFolder(join(parent, name)) === false ? diverted : join(parent, name);
  if (isFolder(folder) === false) {
    throw new StromError('file-access', `${folder} is in the way, and is no folder.`, 'Move it away.');
  }
  mkdirSync(folder, { recursive: true });
  return folder;
}

/**
 * Makes the folders for an address and gives its file. Of `/a` and `/a/b` the later one gives way,
 * as `a/@page` or `a@folder/b`, so that no stored file ever moves.
 */
export function placeFor(base: string, address: Address): string {
  const names = storedNames(address);
  const file = join(names.slice(0, -1).reduce(folderIn, base), ...names.slice(-1));
  return isFolder(file) ? join(file, '@page') : file;
}

/** Whether `placeFor` may have given this file for the address. */
export function isPlaceOf(file: string, address: Address): boolean {
  const plain = file.replace(/@folder(?=[/\\])|[/\\]@page$/g, '');
  return plain.endsWith(sep + join(...storedNames(address)));
}

export function textPathOf(file: string): string {
  return `${file}@text.txt`;
}
