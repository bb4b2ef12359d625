import { pipeline, Readable } from 'node:stream';
import type { Transform } from 'node:stream';
import { createBrotliDecompress, createGunzip, createInflate } from 'node:zlib';
import { request } from 'undici';
import type { Dispatcher } from 'undici';
import type { Address } from '../../policy/address.ts';
import { StromError } from '../../protocol/errors.ts';
import { VERSION } from '../../protocol/identity.ts';
import { isOn } from '../platform/environment.ts';
import type { Environment } from '../platform/environment.ts';
import { unreachable } from './failures.ts';
import { dispatcherFor } from './network.ts';
import type { Route } from './network.ts';

const USER_AGENT = `strom/${VERSION} (strom-guard; an AI agent's client for one person's genealogy research)`;

/** How long a server may say nothing, before its answer or in the middle of it. */
const SILENCE_MS = 60_000;

/** Connections that stay open between requests, which spares a server a handshake for each. */
export type Pool = Map<string, Dispatcher>;

export interface HttpOptions extends Route {
  signal: AbortSignal;
  headers?: Record<string, string>;
  /** Whoever gives one destroys what is in it. */
  pool?: Pool | undefined;
  /** Called when the connection stands, just before the request is written. If it throws, nothing is. */
  onWire?: () => void;
}

export interface Reply {
  status: number;
  header(name: string): string | undefined;
  /** Of a header that may come more than once. */
  headerLines(name: string): string[];
  /** Decompressed. Read it to its end or call `close`. */
  body: Readable;
  compressed: boolean;
  close(): void;
}

/** Each piece costs a write to disk, so they are larger than by default. */
const UNPACKING = { chunkSize: 256 * 1024 };

const DECOMPRESSORS: Record<string, ((options: typeof UNPACKING) => Transform) | undefined> = {
  gzip: createGunzip,
  'x-gzip': createGunzip,
  deflate: createInflate,
  br: createBrotliDecompress,
};

export function requireOnline(env: Environment): void {
  if (!isOn(env.STROM_OFFLINE)) return;
  throw new StromError(
    'offline',
    'STROM_OFFLINE is set, so nothing is fetched.',
    'Unset it to use the network.',
  );
}

function watched(dispatcher: Dispatcher, onWire: () => void): Dispatcher {
  return dispatcher.compose(
    (dispatch) => (options, handler) =>
      dispatch(options, {
        onRequestStart(controller, context) {
          handler.onRequestStart?.(controller, context);
          if (controller.aborted) return;
          try {
            onWire();
          } catch (error) {
            controller.abort(error as Error);
          }
        },
        onResponseStart: (...args) => handler.onResponseStart?.(...args),
        onResponseData: (...args) => handler.onResponseData?.(...args),
        onResponseEnd: (...args) => handler.onResponseEnd?.(...args),
        onResponseError: (...args) => handler.onResponseError?.(...args),
      }),
  );
}

/** One GET, with no redirect followed and nothing retried. */
export async function httpGet(address: Address, options: HttpOptions): Promise<Reply> {
  requireOnline(options.env);
  const { pool, onWire } = options;
  const dispatcher = pool?.get(address.origin) ?? dispatcherFor(address, options);
  pool?.set(address.origin, dispatcher);
  const closeConnection = (): void => void (pool ? undefined : dispatcher.destroy().catch(() => undefined));
  try {
    const headers = { 'user-agent': USER_AGENT, 'accept-encoding': 'gzip, br', ...options.headers };
    const timeouts = { headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS };
    const answer = await request(address.href, {
      dispatcher: onWire ? watched(dispatcher, onWire) : dispatcher,
      headers,
      signal: options.signal,
      ...timeouts,
    });
    const headerLines = (name: string): string[] => [answer.headers[name] ?? []].flat();
    const header = (name: string): string | undefined => headerLines(name)[0];
    const encoding = header('content-encoding')?.trim().toLowerCase() ?? '';
    const decompressor = Object.hasOwn(DECOMPRESSORS, encoding)
      ? DECOMPRESSORS[encoding]?.(UNPACKING)
      : undefined;
    // A failure reaches whoever reads the body; a body that nobody reads must not raise it.
    const ignore = (): void => undefined;
    answer.body.on('error', ignore);
    const body = decompressor ? pipeline(answer.body, decompressor, ignore) : answer.body;
    body.on('close', closeConnection);
    const close = (): void => void body.destroy();
    return {
      status: answer.statusCode,
      header,
      headerLines,
      body,
      compressed: decompressor !== undefined,
      close,
    };
  } catch (error) {
    closeConnection();
    throw unreachable(address.host, error, options.signal);
  }
}

/** The first `limit` bytes of a reply, and one more if it goes on. */
export async function readUpTo(reply: Reply, limit: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of reply.body as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limit) break;
  }
  reply.close();
  return Buffer.concat(chunks).subarray(0, limit + 1);
}

/** Reads the start of a reply, one character a byte, and leaves its body whole, with any failure in it. */
export async function peek(reply: Reply, isEnough: (start: string) => boolean): Promise<string> {
  const chunks = (reply.body as AsyncIterable<Buffer>)[Symbol.asyncIterator]();
  let start = '';
  let next = chunks.next();
  for (;;) {
    const read = await next.catch(() => undefined);
    if (!read || read.done) break;
    start += read.value.toString('latin1');
    if (isEnough(start)) {
      next = Promise.resolve({ value: Buffer.alloc(0) });
      break;
    }
    next = chunks.next();
  }
  async function* whole(): AsyncGenerator<Buffer> {
    yield Buffer.from(start, 'latin1');
    for (let read = await next; !read.done; read = await chunks.next()) yield read.value;
  }
  reply.body = Readable.from(whole());
  return start;
}

/** A header comes one character a byte. Raw accents in its address go back as the same bytes, in whichever encoding. */
export function escapeRawBytes(header: string): string {
  return header.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** Where a redirect leads, as an absolute address. */
export function redirectOf(reply: Reply, from: Address): string | undefined {
  const sent = [301, 302, 303, 307, 308].includes(reply.status) ? reply.header('location') : undefined;
  if (sent === undefined) return undefined;
  const location = escapeRawBytes(sent);
  return URL.canParse(location, from.href) ? new URL(location, from.href).href : location;
}
