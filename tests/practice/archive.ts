import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createSecureContext } from 'node:tls';
import { practiceAuthority } from './certificate.ts';

export function sendPage(response, html, { status = 200, headers = {} } = {}) {
  response.writeHead(status, {
    'content-type': 'text/html; charset=utf-8',
    'cache-control': 'no-store',
    ...headers,
  });
  response.end(`<!doctype html><link rel="icon" href="data:,">${html}`);
}

function unrouted(request, response) {
  if (request.url === '/robots.txt') return response.writeHead(404).end();
  const shown = request.url.replace(/[<&]/g, '');
  sendPage(response, `<title>Practice archive</title><h1>Practice archive</h1><p>${shown}</p>`);
}

/**
 * The practice archive: a loopback server that answers under any host name, over HTTP and HTTPS and
 * as a proxy, and passes nothing on. Its log is the proof of what reached "the archive".
 */
export async function startArchive() {
  const authority = await practiceAuthority();
  const routes = [];
  const log = [];

  function record(request) {
    // A proxy is given the whole address.
    request.url = request.url.replace(/^https?:\/\/[^/]*/, '');
    const host = (request.headers.host ?? '').replace(/\.?(:\d+)?$/, '').toLowerCase();
    const { method, headers, url: path } = request;
    const secure = request.socket.encrypted === true;
    const entry = { time: performance.now(), method, host, path, headers, secure, body: '', status: 0 };
    log.push(entry);
    return entry;
  }

  async function serve(request, response) {
    const entry = record(request);
    response.on('finish', () => (entry.status = response.statusCode));
    try {
      for await (const chunk of request) entry.body += chunk.toString('latin1');
      const route = routes.find(
        ({ host, path }) => (host ?? entry.host) === entry.host && path.test(entry.path),
      );
      await (route
        ? route.handler(request, response, route.path.exec(entry.path))
        : unrouted(request, response));
    } catch (error) {
      if (!response.headersSent) response.writeHead(500);
      response.end(String(error));
    }
  }

  const contexts = new Map();
  const contextFor = (host) => {
    if (!contexts.has(host)) contexts.set(host, authority.certify(host).then(createSecureContext));
    return contexts.get(host);
  };
  const limits = { maxHeaderSize: 1024 * 1024 };
  const plain = createServer(limits, serve);
  const secure = createSecureServer(
    {
      ...limits,
      SNICallback: (host, done) => contextFor(host.replace(/\.$/, '')).then((context) => done(null, context)),
    },
    serve,
  );
  plain.on('connect', (request, socket) => {
    socket.on('error', () => {}).write('HTTP/1.1 200 Connection established\r\n\r\n');
    (request.url.endsWith(':80') ? plain : secure).emit('connection', socket);
  });

  const sockets = new Set();
  for (const server of [plain, secure]) {
    server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
    server.on('upgrade', (request, socket) => {
      record(request);
      socket.destroy();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
  }
  const [httpPort, httpsPort] = [plain, secure].map((server) => server.address().port);
  const folder = mkdtempSync(join(tmpdir(), 'strom-archive-'));
  writeFileSync(join(folder, 'authority.pem'), authority.pem);
  const proxy = `http://127.0.0.1:${httpPort}`;

  return {
    /** Each request as `{time, method, host, path, headers, secure, body, status}`; `path` has the query. */
    log,
    httpPort,
    httpsPort,
    proxy,
    /** With these, a Node program reaches the practice archive under any name. */
    env: { HTTP_PROXY: proxy, HTTPS_PROXY: proxy, NODE_EXTRA_CA_CERTS: join(folder, 'authority.pem') },
    /** With these, so does Chromium. */
    browserFlags: [
      `--host-resolver-rules=MAP *:443 127.0.0.1:${httpsPort}, MAP *:8443 127.0.0.1:${httpsPort}, MAP * 127.0.0.1:${httpPort}, EXCLUDE 127.0.0.1`,
      `--ignore-certificate-errors-spki-list=${authority.spki}`,
      '--no-proxy-server',
    ],
    /** Answers the paths that match, on one host or with `null` on all. The latest route wins. */
    route(host, path, handler) {
      routes.unshift({ host, path, handler });
    },
    /** The log of one host, or of the paths on it that match. */
    requests: (host, path = /^/) => log.filter((entry) => entry.host === host && path.test(entry.path)),
    async close() {
      for (const socket of sockets) socket.destroy();
      await Promise.all([plain, secure].map((server) => once(server.close(), 'close')));
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
