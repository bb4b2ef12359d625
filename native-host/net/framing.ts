import type { Socket } from 'node:net';
import { RUN_DOCTOR } from '../../policy/advice.ts';
import { StromError } from '../../protocol/errors.ts';
import { jsonOf } from '../platform/json.ts';

/** What Chrome lets an extension send in one message. */
export const MAX_FRAME_BYTES = 64 * 1024 * 1024;

/** A message as native messaging carries it: four bytes of length, then JSON. The socket uses the same. */
export function encodeFrame(message: object): Buffer {
  const text = JSON.stringify(message);
  const frame = Buffer.allocUnsafe(4 + Buffer.byteLength(text));
  frame.writeUInt32LE(frame.length - 4);
  frame.write(text, 4);
  return frame;
}

function badFrame(cause: string): StromError {
  return new StromError('bad-message', `A message between strom's parts ${cause}.`, RUN_DOCTOR);
}

function parse(body: Buffer): unknown {
  const message = jsonOf(body.toString());
  if (message === undefined) throw badFrame('is not JSON');
  return message;
}

/** Returns a function to feed with chunks as they arrive. It throws on a stream that is not frames. */
export function frameReader(onMessage: (message: unknown) => void): (chunk: Buffer) => void {
  let chunks: Buffer[] = [];
  let size = 0;
  let needed = 4;
  return (chunk) => {
    chunks.push(chunk);
    size += chunk.length;
    if (size < needed) return;

    let rest = Buffer.concat(chunks, size);
    for (needed = 4; rest.length >= 4; needed = 4) {
      const length = rest.readUInt32LE();
      if (length > MAX_FRAME_BYTES) throw badFrame('is too long');
      needed += length;
      if (rest.length < needed) break;
      onMessage(parse(rest.subarray(4, needed)));
      rest = rest.subarray(needed);
    }
    chunks = [rest];
    size = rest.length;
  };
}

/** A socket that fails, or carries anything but frames, is closed. */
export function readFrames(socket: Socket, onMessage: (message: unknown) => void): void {
  const read = frameReader(onMessage);
  socket.on('data', (chunk) => {
    try {
      read(chunk);
    } catch {
      socket.destroy();
    }
  });
  socket.on('error', () => socket.destroy());
}

/** Puts a peer on a socket. When the socket ends, its open calls fail with `gone`. */
export function speakOver<P extends { receive(message: unknown): void; close(reason: StromError): void }>(
  socket: Socket,
  gone: StromError,
  makePeer: (send: (message: object) => void) => P,
): P {
  const peer = makePeer((message) => socket.write(encodeFrame(message)));
  readFrames(socket, (message) => peer.receive(message));
  socket.on('close', () => peer.close(gone));
  return peer;
}
