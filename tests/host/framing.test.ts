import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { encodeFrame, frameReader, MAX_FRAME_BYTES } from '../../native-host/net/framing.ts';
import { StromError } from '../../protocol/errors.ts';
import { createPeer } from '../../protocol/rpc.ts';

const SEEDED = { seed: 1, numRuns: 300 };

test('messages come out as they went in, wherever the stream is cut', () => {
  const messages = fc.array(fc.record({ text: fc.string({ unit: 'grapheme' }), id: fc.nat() }));
  fc.assert(
    fc.property(messages, fc.integer({ min: 1, max: 50 }), (sent, size) => {
      const stream = Buffer.concat(sent.map(encodeFrame));
      const received = [];
      const read = frameReader((message) => received.push(message));
      for (let start = 0; start < stream.length; start += size) read(stream.subarray(start, start + size));
      expect(received).toEqual(sent);
    }),
    SEEDED,
  );
});

test('random bytes are waited on or refused with a reason', () => {
  const length = fc.oneof(fc.nat(20), fc.nat(2 ** 31));
  const outcomes = new Set();
  fc.assert(
    fc.property(length, fc.uint8Array(), (announced, bytes) => {
      const head = Buffer.alloc(4);
      head.writeUInt32LE(announced);
      try {
        frameReader(() => {})(Buffer.concat([head, bytes]));
        outcomes.add('no error');
      } catch (error) {
        outcomes.add(error.code);
      }
    }),
    SEEDED,
  );
  expect([...outcomes].sort()).toEqual(['bad-message', 'no error']);
});

test('a frame past the limit is refused by its first four bytes', () => {
  const head = Buffer.alloc(4);
  head.writeUInt32LE(MAX_FRAME_BYTES + 1);
  expect(() => frameReader(() => {})(head)).toThrow('is too long');
});

function linkedPeers(handlers) {
  const methods = { double: { params: z.object({ n: z.number() }), result: z.number() } };
  const server = createPeer({
    ours: methods,
    theirs: {},
    handlers,
    send: (message) => queueMicrotask(() => client.receive(message)),
  });
  const client = createPeer({
    ours: {},
    theirs: methods,
    handlers: {},
    send: (message) => queueMicrotask(() => server.receive(message)),
  });
  return { server, client };
}

test('a peer checks parameters, results and method names', async () => {
  const { client } = linkedPeers({ double: ({ n }) => (n === 0 ? 'nothing' : 2 * n) });
  expect(await client.call('double', { n: 2 })).toBe(4);
  await expect(client.call('double', { n: '2' })).rejects.toMatchObject({ code: 'bad-message' });
  await expect(client.call('double', { n: 0 })).rejects.toMatchObject({ code: 'bad-message' });
  await expect(client.call('constructor', {})).rejects.toMatchObject({ code: 'unknown-method' });
});

test('a peer goes on answering after any message at all', async () => {
  const { server, client } = linkedPeers({ double: ({ n }) => 2 * n });
  const junk = fc.oneof(
    fc.jsonValue(),
    fc.record({ id: fc.integer({ max: -1 }), method: fc.string(), params: fc.jsonValue() }),
  );
  for (const message of fc.sample(junk, SEEDED)) server.receive(message);
  expect(await client.call('double', { n: 3 })).toBe(6);
});

test('closing fails the open calls and the later ones', async () => {
  const { client } = linkedPeers({ double: () => new Promise(() => {}) });
  const open = client.call('double', { n: 1 });
  client.close(new StromError('gone', 'Gone.', ''));
  await expect(open).rejects.toMatchObject({ code: 'gone' });
  await expect(client.call('double', { n: 1 })).rejects.toMatchObject({ code: 'gone' });
});
