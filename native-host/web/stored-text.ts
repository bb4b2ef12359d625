import { statSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import type { Advice } from '../../policy/advice.ts';
import { parseAddress } from '../../policy/address.ts';
import type { Address } from '../../policy/address.ts';
import { usageError } from '../../protocol/errors.ts';
import { siteAt } from '../admission/knowledge.ts';
import { readStartOf } from '../platform/given-file.ts';
import { isEncoding } from '../platform/text.ts';
import type { Caller } from '../research/caller.ts';
import { fetchedFrom } from '../store/activity.ts';
import type { Machine } from '../store/machine.ts';
import { asciiOf, contentKindOf } from './content-kind.ts';
import type { ContentKind } from './content-kind.ts';
import { realFolder, requireWritable } from './folders.ts';
import { isGedcomEncoding } from './gedcom-text.ts';
import { readableText, storeText, unknownEncoding } from './readable-text.ts';
import { isPlaceOf } from './stored-path.ts';

const DAMAGED = `It is not all UTF-8, and "\ufffd" stands for what could not be read. If that is much, name another encoding.`;
const MARKUP = /<(?:!doctype html|html|head|body|meta|title|div|p|h\d|table|a|br)[\s/>]/i;

/** Where a stored page came from, which its links start from. One of its folders is named for the host. */
function addressOf(machine: Machine, path: string): Address | undefined {
  return path
    .split(sep)
    .flatMap((name) => fetchedFrom(machine, siteAt(machine, name.replace(/@folder$/, ''))))
    .map(parseAddress)
    .find((address) => address && isPlaceOf(path, address));
}

/** The type that the server named is not stored. */
function kindOf(path: string, start: Buffer): ContentKind {
  const kind = contentKindOf(undefined, start);
  if (!['html', 'text', 'other'].includes(kind)) return kind;
  const isPage = kind === 'html' || MARKUP.test(asciiOf(start));
  return isPage && !/\.(?:csv|json|txt|xml)$/i.test(path) ? 'html' : 'text';
}

/** Makes the text of a stored page again, in the encoding that is named. No site is asked for anything. */
export async function storedPageText(
  caller: Caller,
  given: string,
  encoding: string,
): Promise<{ path: string; textPath: string | null; title: string | null; note: Advice | null }> {
  const start = await readStartOf(resolve(caller.cwd, given), 4096);
  const path = realFolder(resolve(caller.cwd, given));
  const kind = kindOf(path, start);
  if (!(kind === 'gedcom' ? isGedcomEncoding : isEncoding)(encoding)) throw unknownEncoding(encoding);
  if (!['html', 'text', 'gedcom'].includes(kind) || path.endsWith('@text.txt'))
    throw usageError(`${path} is no stored page or text file.`, 'Give the "File" that web fetch named.');
  await requireWritable(caller, path, []);

  const { text, title, note, garbled } = await readableText({
    file: path,
    bytes: statSync(path).size,
    kind,
    named: encoding,
    address: addressOf(caller.machine, path),
  });
  return {
    path,
    textPath: storeText(path, text),
    title: title?.length ? title : null,
    note: garbled ? DAMAGED : (note ?? null),
  };
}
