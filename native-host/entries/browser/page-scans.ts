import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { StromError } from '../../../protocol/errors.ts';
import type { RESEARCH_METHODS } from '../../../protocol/research-methods.ts';
import type { Handlers } from '../../../protocol/rpc.ts';
import { imageId, imageWithId } from '../../research/images.ts';
import { inResearch } from '../../research/visits.ts';
import { kindOf } from '../../scans/intake/file-kind.ts';
import { sha256Of } from '../../scans/intake/sha256.ts';
import type { BrowserHost } from './browser-host.ts';
import { jpegInChild } from './intake-process.ts';

const GOOD_FOR_MS = 10_000;
const SHOWN_BY_BROWSERS = ['jpg', 'png', 'webp', 'gif', 'avif'];
/** With these no web page can show or read the answer, even if it had the address. */
const HEADERS = {
  'content-type': 'application/octet-stream',
  'content-disposition': 'attachment',
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};

/**
 * A scan goes to our page from a random loopback address, which serves it once. Native messaging would take a
 * second for it, during which the agent's pages would wait for their verdicts.
 */
export function scanHandlers({
  machine,
  env,
}: BrowserHost): Handlers<Pick<typeof RESEARCH_METHODS, 'research.scan'>> {
  const offered = new Map<string, Buffer>();
  let origin: Promise<string> | undefined;

  async function listen(): Promise<string> {
    const server = createServer(({ url = '' }, response) => {
      const bytes = offered.get(url);
      offered.delete(url);
      response.writeHead(bytes ? 200 : 404, { ...HEADERS, 'content-length': bytes?.length ?? 0 }).end(bytes);
    });
    await once(server.listen(0, '127.0.0.1').unref(), 'listening');
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  }

  return {
    async 'research.scan'({ research: dir, record, sha256 }) {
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
      const ticket = `/${randomBytes(16).toString('hex')}`;
      offered.set(ticket, SHOWN_BY_BROWSERS.includes(kindOf(bytes)) ? bytes : await jpegInChild(env, path));
      setTimeout(() => offered.delete(ticket), GOOD_FOR_MS).unref();
      return { url: (await (origin ??= listen())) + ticket };
    },
  };
}
