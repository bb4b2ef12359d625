import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import {
  extensionOf,
  firstName,
  isNameOnDisk,
  isNameOnRecord,
  nameOfImage,
} from '../../research/image-names.ts';
import type { Image } from '../../research/images.ts';
import type { Research } from '../../research/research.ts';
import type { MediaFolder } from './media-folder.ts';
import { Stage } from './staging.ts';

/** Verifies files as a stage does, and keeps no copy. */
class TrialStage extends Stage {
  override async write(content: Parameters<Stage['write']>[0]): Promise<string> {
    // A large file is hashed as its parts go by.
    if (typeof content !== 'string' && !Buffer.isBuffer(content))
      await finished(Readable.from(content).resume());
    return '';
  }
}

export function withTrialStage<T>(research: Research, work: (stage: Stage) => Promise<T>): Promise<T> {
  return work(new TrialStage(research));
}

export type Shelf = Pick<MediaFolder, 'placeScan' | 'placeIfMissing' | 'sync' | 'undo'>;

/** Says where a scan would lie, and moves nothing. */
export function trialShelf(research: Research): Shelf {
  const nothing = (): void => undefined;
  const isFree = (name: string): boolean => !isNameOnRecord(research, name) && !isNameOnDisk(research, name);
  return {
    ...{ placeIfMissing: nothing, sync: nothing, undo: nothing },
    placeScan: (image, { extension, sha256 }) => firstName({ ...image, sha256 }, extension, isFree),
  };
}

/** With the name that it would have, once the image that it replaces had given that up. */
export function asTidied(research: Research, image: Image): Image {
  const clean = nameOfImage(image, extensionOf(image.path));
  return isNameOnRecord(research, clean) ? { ...image, path: clean } : image;
}

/** Does the work in a transaction that is then rolled back. */
export function rolledBack<T>({ db }: Research, work: () => T): T {
  const undo = new Error('This was a trial.');
  let done: { result: T } | undefined;
  try {
    return db.transaction(() => {
      done = { result: work() };
      throw undo;
    });
  } catch (error) {
    if (error === undo && done) return done.result;
    throw error;
  }
}
