import { readFile } from 'node:fs/promises';
import { StromError } from '../../../protocol/errors.ts';
import type { RESEARCH_METHODS } from '../../../protocol/research-methods.ts';
import type { Handlers } from '../../../protocol/rpc.ts';
import { imageId, imageWithId } from '../../research/images.ts';
import { inResearch } from '../../research/visits.ts';
import { kindOf } from '../../scans/intake/file-kind.ts';
import { sha256Of } from '../../scans/intake/sha256.ts';
import type { BrowserHost } from './browser-host.ts';
import { jpegInChild } from './intake-process.ts';

/** As base64 it fits in one message to the browser. */
const PART_BYTES = 720 * 1024;
const KEPT_FOR_MS = 10_000;
const MOST_KEPT = 3;
const SHOWN_BY_BROWSERS = ['jpg', 'png', 'webp', 'gif', 'avif'];

/** A scan goes to our page in parts, by native messaging. It has no address that a web page could ask for. */
export function scanHandlers({
  machine,
  env,
}: BrowserHost): Handlers<Pick<typeof RESEARCH_METHODS, 'research.scan'>> {
  const kept = new Map<string, Promise<Buffer>>();

  async function read(dir: string, record: number, sha256: string): Promise<Buffer> {
    const { path, name } = await inResearch(machine, dir, (research) => {
      const image = imageWithId(research, record);
      return { path: research.path(image.path), name: imageId(image) };
    });
    const bytes = await readFile(path).catch(() => undefined);
    if (!bytes || sha256Of(bytes) !== sha256)
      throw new StromError(
        'file-changed',
        `The file of ${name} is gone, or has been changed.`,
        'Put it back, or save the image again.',
      );
    return SHOWN_BY_BROWSERS.includes(kindOf(bytes)) ? bytes : jpegInChild(env, path);
  }

  return {
    async 'research.scan'({ research, record, sha256, part }) {
      const reading = (part > 0 && kept.get(sha256)) || read(research, record, sha256);
      if (kept.get(sha256) !== reading) {
        kept.set(sha256, reading);
        for (const oldest of [...kept.keys()].slice(0, -MOST_KEPT)) kept.delete(oldest);
        const forget = (): void =>
          void setTimeout(() => kept.get(sha256) === reading && kept.delete(sha256), KEPT_FOR_MS).unref();
        reading.then(forget, forget);
      }
      const bytes = await reading;
      const base64 = bytes.toString('base64', part * PART_BYTES, (part + 1) * PART_BYTES);
      return { base64, parts: Math.ceil(bytes.length / PART_BYTES) };
    },
  };
}
