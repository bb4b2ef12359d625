import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY_MS } from '../../../policy/pace.ts';
import { isHumanCheckPage } from '../../../policy/human-check.ts';
import type { Caller } from '../../research/caller.ts';
import { humanCheckAt } from '../../net/failures.ts';
import { guardedGet } from '../../admission/guarded-get.ts';
import type { GetOptions } from '../../admission/guarded-get.ts';
import { clearOld, receiveFile, unfinishedFileIn } from '../../net/receive.ts';
import { sha256Of } from '../intake/sha256.ts';

const FOLDER = '.downloading';
const STORED_FOR_MS = 7 * DAY_MS;

/** An answer that stays on disk until it is dropped, so that a run that is killed need not ask for it again. */
export interface StoredAnswer {
  bytes: Buffer;
  /** Where the redirects ended. */
  url: string;
  drop(): void;
}

/** The answer to an address: the one that an earlier run has left, or a new one on way `download`. */
export async function download(
  caller: Caller,
  url: string,
  wish: Omit<GetOptions, 'way'>,
  mostBytes?: number,
): Promise<StoredAnswer> {
  const folder = caller.research().path(FOLDER);
  const file = join(folder, sha256Of(url).slice(0, 32));
  const addressFile = `${file}.address`;
  const drop = (): void => [file, addressFile].forEach((each) => rmSync(each, { force: true }));
  const unfinished = unfinishedFileIn(folder);
  clearOld(folder, STORED_FOR_MS);
  if (existsSync(file) && existsSync(addressFile))
    return { bytes: readFileSync(file), url: readFileSync(addressFile, 'utf8'), drop };

  const answered = await guardedGet(caller, url, { ...wish, way: 'download' });
  await receiveFile(answered, unfinished, { mostBytes });
  const bytes = readFileSync(unfinished);
  const start = bytes.toString('latin1', 0, 100_000);
  if (/^(?:\xef\xbb\xbf)?\s*</.test(start) && isHumanCheckPage(start)) {
    rmSync(unfinished);
    throw humanCheckAt(answered.address);
  }
  writeFileSync(addressFile, answered.address.href);
  renameSync(unfinished, file);
  return { bytes, url: answered.address.href, drop };
}
