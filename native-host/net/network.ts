import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import type { SecureContext } from 'node:tls';
import { Agent, buildConnector, ProxyAgent } from 'undici';
import type { Dispatcher } from 'undici';
import { step, tell } from '../../policy/advice.ts';
import type { Address } from '../../policy/address.ts';
import { isPublicIp } from '../../policy/web-access.ts';
import { StromError } from '../../protocol/errors.ts';
import type { Environment } from '../platform/environment.ts';
import { trustOf } from './certificates.ts';
import { unreachable } from './failures.ts';
import { connectToFirst } from './first-connection.ts';

/** How names become addresses and addresses become connections. */
export interface Network {
  resolve(host: string): Promise<string[]>;
  connect(
    options: buildConnector.Options,
    callback: buildConnector.Callback,
    how: { signal: AbortSignal; secureContext: SecureContext | undefined },
  ): void;
}

const systemNetwork: Network = {
  resolve: async (host) => (await lookup(host, { all: true })).map((found) => found.address),
  connect: (options, callback, how) => buildConnector({ timeout: 15_000, ...how })(options, callback),
};

/** By which way a host is reached. */
export interface Route {
  env: Environment;
  /** Whether the name may resolve to an internal address. */
  internal: boolean;
  network?: Network | undefined;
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
  // `--sites` takes the place of the list.
  const present = `<the present list>,${name}`;
  const hint = tell`Ask the human to list it by name: ${step('web.config', {}, { sites: present })}`;
  throw new StromError('private-address', `${name} leads to an address that is not public.`, hint);
}

/** Fails for a name that leads nowhere, or where it may not. Behind a proxy, only the proxy knows. */
export async function checkName(address: Address, route: Route): Promise<void> {
  if (proxyFor(address, route.env)) return;
  await checkedAddresses(address.host, route.network ?? systemNetwork, route.internal).catch(
    (error: unknown) => {
      throw unreachable(address.host, error);
    },
  );
}

/** Resolves the name once and connects to exactly the addresses that were checked. */
function checkedConnector(
  network: Network,
  internal: boolean,
  secureContext: SecureContext | undefined,
): buildConnector.connector {
  return (options, callback) => {
    const name = bare(options.hostname);
    const servername = isIP(name) ? undefined : name;
    const dial = (hostname: string, signal: AbortSignal, dialled: buildConnector.Callback): void =>
      network.connect({ ...options, hostname, servername }, dialled, { signal, secureContext });
    checkedAddresses(name, network, internal)
      .then((found) => connectToFirst(found, dial, callback))
      .catch((error: unknown) => callback(error instanceof Error ? error : new Error(String(error)), null));
  };
}

export function dispatcherFor(address: Address, route: Route): Dispatcher {
  const proxy = proxyFor(address, route.env);
  if (proxy && !URL.canParse(proxy)) {
    // The variable may hold a password, so it is not repeated.
    const hint = 'Set HTTP_PROXY and HTTPS_PROXY to an address such as http://proxy.example:8080';
    throw new StromError('bad-proxy', 'The proxy in the environment is not an address.', hint);
  }
  const secureContext = address.origin.startsWith('https') ? trustOf(route.env) : undefined;
  if (proxy) return new ProxyAgent({ uri: proxy, proxyTunnel: false, requestTls: { secureContext } });
  return new Agent({
    connect: checkedConnector(route.network ?? systemNetwork, route.internal, secureContext),
  });
}
