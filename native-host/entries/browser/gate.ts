import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { NOTICE_HEADERS, noticePage } from '../../../policy/notice-page.ts';
import type { EXTENSION_METHODS } from '../../../protocol/methods.ts';
import type { Result } from '../../../protocol/rpc.ts';

interface Gate {
  port: number;
  /** With its token and a last slash. */
  address: string;
}

type Arrived = (url: string) => Promise<Result<typeof EXTENSION_METHODS, 'gate.arrived'>>;

const LOADING_MS = 30_000;

const WAITING_PAGE = noticePage({
  title: 'One moment',
  reason: 'strom-guard is taking this tab under its watch. The page then opens by itself.',
  advice: 'If it does not, close this tab and open the address in a new one.',
});

/**
 * The loopback address at which a tab waits until the extension knows whose it is. It changes
 * nothing, and sends a tab on only to the address that the extension saw that tab ask for.
 */
export async function openGate(arrived: Arrived): Promise<Gate> {
  const token = randomBytes(16).toString('hex');

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = `http://${request.headers.host ?? ''}${request.url ?? ''}`;
    if (request.method !== 'GET' || !url.startsWith(address)) return void response.writeHead(404).end();
    const { step, url: location } = await arrived(url);
    if (step === 'go-on' && location)
      response.writeHead(307, { location, 'cache-control': 'no-store' }).end();
    else if (step === 'stay') response.writeHead(204, NOTICE_HEADERS).end();
    else {
      // The agent's `navigate` returns when its tab first has loaded, which must not be here.
      response.writeHead(200, NOTICE_HEADERS).write(WAITING_PAGE);
      setTimeout(() => response.end(), LOADING_MS);
    }
  }

  // The held address travels in the request line, and other loopback programs' cookies beside it.
  const server = createServer({ maxHeaderSize: 4 * 1024 * 1024 }, (request, response) => {
    answer(request, response).catch(() => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const address = `http://127.0.0.1:${port}/${token}/`;
  return { port, address };
}
