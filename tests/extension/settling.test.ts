import { describe, expect, test } from 'vitest';
import { Requests } from '../../extension/capture/requests.ts';
import { isSettled } from '../../extension/capture/settling.ts';

/** A canvas has shown `key` for a minute. The request for it was answered, and the next one has been silent since. */
function settledWith(key, [shown, pending], type = 'Image') {
  const then = performance.now() - 60_000;
  const requests = new Requests();
  const send = (requestId, path, kind) =>
    requests.sent(
      {},
      { requestId, type: kind, request: { url: new URL(path, 'https://archive.example').href } },
      then,
    );
  send('shown', shown, type);
  requests.heard({}, 'shown', { state: 'finished', status: 200, mimeType: 'image/jpeg' }, then);
  send('pending', pending, type);
  const picture = {
    kind: 'whole',
    key: new URL(key, 'https://archive.example').href,
    width: 3000,
    height: 2000,
  };
  return isSettled({ choice: { kind: 'scan', picture }, requests, changedAt: then, parsed: true });
}

describe('a viewer that was turned twice shows the first image beside the second number', () => {
  test.for([
    ['/book/41.jpg', '/book/42.jpg'],
    ['/book/41.jpg?token=a', '/book/42.jpg?token=b'],
    ['/iiif/p41/full/max/0/default.jpg', '/iiif/p42/full/max/0/default.jpg'],
    ['/image.php?id=41', '/image.php?id=42'],
  ])('so %s is not settled while %s is kept waiting', (paths) => {
    expect(settledWith(paths[0], paths)).toBe(false);
    expect(settledWith(paths[0], paths, 'Fetch')).toBe(false);
    expect(settledWith('blob:https://archive.example/1', paths, 'Fetch')).toBe(false);
  });

  test.for([
    ['/book/41.jpg', 'https://counter.example/book/1.gif'],
    ['/book/41.jpg', '/count.gif'],
    ['/image.php?id=41', '/poll.php?since=1'],
  ])('but %s does not wait for %s', (paths) => expect(settledWith(paths[0], paths)).toBe(true));
});

describe("a spread's first leaf may be missing beside the second", () => {
  const url = (image) => `https://archive.example/book/${image}.jpg`;
  /** The images were asked for in this order, each with its answer's status, or none as yet. */
  function after(...asked) {
    const requests = new Requests();
    for (const [at, [image, status]] of asked.entries()) {
      requests.sent({}, { requestId: String(at), type: 'Fetch', request: { url: url(image) } }, 0);
      const mimeType = status === 200 ? 'image/jpeg' : 'text/html';
      if (status) requests.heard({}, String(at), { state: 'finished', status, mimeType }, 0);
    }
    return requests;
  }

  test.for([url(9), 'blob:https://archive.example/1'])('of %s', (key) => {
    expect(after([8], [9, 200]).awaitsNeighbourOf(key)).toBe(true);
    expect(after([8, 500], [9, 200]).failedNeighbourOf(key).urls).toEqual([url(8)]);
    expect(after([8, 500], [8, 200], [9, 200]).failedNeighbourOf(key)).toBeUndefined();
    const since = [5, 6, 7, 8, 9].map((image) => [image, 200]);
    expect(after([4, 500], ...since).failedNeighbourOf(key)).toBeUndefined();
  });
});

test('a status that comes before the news of its request is kept', () => {
  const requests = new Requests();
  requests.heard({}, 'tile', { status: 403 }, 0);
  requests.sent(
    {},
    { requestId: 'tile', type: 'Image', request: { url: 'https://archive.example/1.jpg' } },
    1,
  );
  requests.heard({}, 'tile', { state: 'failed', mimeType: 'text/html' }, 2);
  expect(requests.withId('tile')).toMatchObject({ state: 'failed', status: 403 });
});
