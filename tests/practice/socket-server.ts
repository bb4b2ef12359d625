import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

const HANDSHAKE_GUID = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';

/** A loopback server that keeps WebSockets open, for one test. Its `log` has the time and path of all that they send. */
export async function startSocketServer() {
  const log = [];
  const sockets = [];
  const server = createServer().on('upgrade', ({ url: path, headers }, socket) => {
    const accept = createHash('sha1')
      .update(headers['sec-websocket-key'] + HANDSHAKE_GUID)
      .digest('base64');
    sockets.push(socket);
    socket.on('error', () => {}).on('data', () => log.push({ time: performance.now(), path }));
    socket.write(
      `HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return { log, url: `ws://127.0.0.1:${server.address().port}` };
}
