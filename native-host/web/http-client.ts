import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import { pipeline } from 'node:stream';
import type { Readable, Transform } from 'node:stream';
import { createBrotliDecompress, createGunzip, createInflate } from 'node:zlib';
import { Agent, buildConnector, ProxyAgent, request } from 'undici';
import type { Dispatcher } from 'undici';
import type { Address } from '../../policy/address.ts';
import { isPublicIp } from '../../policy/web-access.ts';
import { messageOf, StromError, systemCode } from '../../protocol/errors.ts';
import { VERSION } from '../../protocol/identity.ts';
import { isOn } from '../store/home.ts';
import type { Environment } from '../store/home.ts';

export const USER_AGENT = `strom/${VERSION} (strom-guard; an AI agent's client for one person's genealogy research)`;

/** How long a server may say nothing, before its answer or in the middle of it. */
export const SILENCE_MS = 60_000;

/** How names become addresses and addresses become connections. */
export interface Network {
  resolve(host: string): Promise<string[]>;
  connect: buildConnector.connector;
}

export const systemNetwork: Network = {
  resolve: async (host) => (await lookup(host, { all: true })).map((found) => found.address),
  connect: (options, callback) => buildConnector({ timeout: 15_000 })(options, callback),
};

/** Connections that stay open between requests, which spares a server a handshake for each. */
export type Pool = Map<string, Dispatcher>;

export interface Asking {
  env: Environment;
  /** Whether the name may resolve to an internal address. */
  internal: boolean;
  signal: AbortSignal;
  headers?: Record<string, string>;
  network?: Network | undefined;
  /** Whoever gives one destroys what is in it. */
  pool?: Pool | undefined;
}

export interface Reply {
  status: number;
  header(name: string): string | undefined;
  /** Decompressed. Read it to its end or call `close`. */
  body: Readable;
  compressed: boolean;
  close(): void;
}

function proxyFor(address: Address, env: Environment): string | undefined {
  const exempt = (env.no_proxy ?? env.NO_PROXY ?? '').toLowerCase().split(/[\s,]+/);
  const port = new URL(address.origin).port || (address.origin.startsWith('https') ? '443' : '80');
  const isExempt = exempt.some((line) => {
    const name = line.replace(/^\*?\./, '').replace(new RegExp(`:${port}$`), '');
    return line === '*' || (name !== '' && (address.host === name || address.host.endsWith(`.${name}`)));
  });
  const plain = env.http_proxy ?? env.HTTP_PROXY;
  const proxy = address.origin.startsWith('https') ? (env.https_proxy ?? env.HTTPS_PROXY ?? plain) : plain;
  if (isExempt || !proxy) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

const bare = (host: string): string => host.replace(/^\[|\]$/g, '');

async function checkedAddresses(host: string, network: Network, internal: boolean): Promise<string[]> {
  const name = bare(host);
  const found = isIP(name) ? [name] : await network.resolve(name);
  if (internal || found.every(isPublicIp)) return found;
  const hint = `Ask the human to list it by name: strom web config --sites ${name}`;
  throw new StromError('private-address', `${name} leads to an address that is not public.`, hint);
}

/** Fails for a name that leads nowhere, or where it may not. Behind a proxy, only the proxy knows. */
export async function checkName(address: Address, asking: Omit<Asking, 'signal'>): Promise<void> {
  if (proxyFor(address, asking.env)) return;
  await checkedAddresses(address.host, asking.network ?? systemNetwork, asking.internal).catch(
    (error: unknown) => {
      throw unreachable(address.host, error);
    },
  );
}

/** Resolves the name once and connects to exactly the addresses that were checked. */
function checkedConnector(network: Network, internal: boolean): buildConnector.connector {
  const connect = async (options: buildConnector.Options): Promise<Parameters<buildConnector.Callback>> => {
    const name = bare(options.hostname);
    const found = await checkedAddresses(name, network, internal);
    let outcome: Parameters<buildConnector.Callback> = [new Error(`${name} has no address`), null];
    for (const ip of found) {
      const target = { ...options, hostname: ip, servername: isIP(name) ? undefined : name };
      outcome = await new Promise((resolve) => network.connect(target, (...result) => resolve(result)));
      if (outcome[0] === null) break;
    }
    return outcome;
  };
  return (options, callback) => {
    connect(options).then(
      (outcome) => callback(...outcome),
      (error: unknown) => callback(error instanceof Error ? error : new Error(String(error)), null),
    );
  };
}

function dispatcherFor(address: Address, asking: Asking): Dispatcher {
  const proxy = proxyFor(address, asking.env);
  if (proxy && !URL.canParse(proxy)) {
    // The variable may hold a password, so it is not repeated.
    const hint = 'Set HTTP_PROXY and HTTPS_PROXY to an address such as http://proxy.example:8080';
    throw new StromError('bad-proxy', 'The proxy in the environment is not an address.', hint);
  }
  if (proxy) return new ProxyAgent({ uri: proxy, proxyTunnel: false });
  return new Agent({ connect: checkedConnector(asking.network ?? systemNetwork, asking.internal) });
}

const DECOMPRESSORS: Record<string, (() => Transform) | undefined> = {
  gzip: createGunzip,
  'x-gzip': createGunzip,
  deflate: createInflate,
  br: createBrotliDecompress,
};

export function unreachable(host: string, error: unknown, signal?: AbortSignal): StromError {
  if (error instanceof StromError) return error;
  const late = signal?.aborted === true || /^UND_ERR_\w+_TIMEOUT$/.test(systemCode(error) ?? '');
  const cause = late ? 'it took too long' : messageOf(error).trim().split('\n', 1).join('');
  return new StromError(
    'unreachable',
    `${host} gave no whole answer (${cause}).`,
    'Check the address, or try again later.',
  );
}

export function requireOnline(env: Environment): void {
  if (!isOn(env.STROM_OFFLINE)) return;
  throw new StromError(
    'offline',
    'STROM_OFFLINE is set, so nothing is fetched.',
    'Unset it to use the network.',
  );
}

/** One GET, with no redirect followed and nothing retried. */
export async function httpGet(address: Address, asking: Asking): Promise<Reply> {
  requireOnline(asking.env);
  const { pool } = asking;
  const dispatcher = pool?.get(address.origin) ?? dispatcherFor(address, asking);
  pool?.set(address.origin, dispatcher);
  const hangUp = (): void => void (pool ? undefined : dispatcher.destroy().catch(() => undefined));
  try {
    const headers = { 'user-agent': USER_AGENT, 'accept-encoding': 'gzip, br', ...asking.headers };
    const patience = { headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS };
    const answer = await request(address.href, { dispatcher, headers, signal: asking.signal, ...patience });
    const header = (name: string): string | undefined => [answer.headers[name]].flat()[0];
    const encoding = header('content-encoding')?.trim().toLowerCase() ?? '';
    const decompressor = Object.hasOwn(DECOMPRESSORS, encoding) ? DECOMPRESSORS[encoding]?.() : undefined;
    // A failure reaches whoever reads the body; a body that nobody reads must not raise it.
    const ignore = (): void => undefined;
    answer.body.on('error', ignore);
    const body = decompressor ? pipeline(answer.body, decompressor, ignore) : answer.body;
    body.on('close', hangUp);
    const close = (): void => void body.destroy();
    return { status: answer.statusCode, header, body, compressed: decompressor !== undefined, close };
  } catch (error) {
    hangUp();
    throw unreachable(address.host, error, asking.signal);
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

/** Where a redirect leads, as an absolute address. */
export function redirectOf(reply: Reply, from: Address): string | undefined {
  const location = [301, 302, 303, 307, 308].includes(reply.status) ? reply.header('location') : undefined;
  if (location === undefined) return undefined;
  return URL.canParse(location, from.href) ? new URL(location, from.href).href : location;
}
