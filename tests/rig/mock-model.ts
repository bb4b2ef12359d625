import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

function streamMessage(response, blocks) {
  const send = (type, data) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  const usage = { input_tokens: 1, output_tokens: 1 };
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send('message_start', {
    message: {
      id: `msg_${crypto.randomUUID()}`,
      type: 'message',
      role: 'assistant',
      model: 'mock',
      content: [],
      usage,
    },
  });
  blocks.forEach(({ text, input, ...block }, index) => {
    const isText = block.type === 'text';
    send('content_block_start', {
      index,
      content_block: { ...block, ...(isText ? { text: '' } : { input: {} }) },
    });
    const delta = isText
      ? { type: 'text_delta', text }
      : { type: 'input_json_delta', partial_json: JSON.stringify(input) };
    send('content_block_delta', { index, delta });
    send('content_block_stop', { index });
  });
  const stop_reason = blocks[0].type === 'text' ? 'end_turn' : 'tool_use';
  send('message_delta', { delta: { stop_reason }, usage });
  send('message_stop', {});
  response.end();
}

/** How the API tells a Claude plan that its allowance is used up. `resetsAt` is in seconds. */
function refuseAtLimit(response, resetsAt) {
  response.writeHead(429, {
    'content-type': 'application/json',
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-reset': String(resetsAt),
    'anthropic-ratelimit-unified-representative-claim': 'five_hour',
  });
  response.end(JSON.stringify({ type: 'error', error: { type: 'rate_limit_error', message: 'Limit.' } }));
}

const textOf = (content) =>
  typeof content === 'string' ? content : content.map((part) => part.text ?? '').join('\n');

/** What the model reads of the last call's result. */
function lastResult({ messages }) {
  const result = messages.flatMap(({ content }) => content).findLast(({ type }) => type === 'tool_result');
  if (!result) return undefined;
  const parts = typeof result.content === 'string' ? [{ text: result.content }] : result.content;
  return {
    texts: parts.flatMap(({ text }) => text ?? []),
    pictures: parts.flatMap(({ source }) => (source ? Buffer.from(source.data, 'base64') : [])),
    isError: result.is_error === true,
  };
}

/**
 * A loopback stand-in for the Messages API. Its model makes the `calls` (`{ name, input }`), one a turn. They may
 * also be a generator function, which gets the first request, yields each call, and is given its result.
 */
export async function mockModel(calls = []) {
  const [requests, failures] = [[], []];
  let limit, thinking;
  const made = Array.isArray(calls) ? calls : [];
  async function callIn(turn, body) {
    if (made !== calls && turn === made.length) {
      // A model that stumbles ends its turn, and the test reads why.
      const step = await (thinking ??= calls(body))
        .next(lastResult(body))
        .catch((error) => void failures.push(error));
      made.push(step?.value);
    }
    return made[turn];
  }
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    if (!/^\/v1\/messages(\?|$)/.test(request.url) || !body) return response.writeHead(404).end('{}');
    // A request without tools is the client's own, such as the summary of a fetched page.
    const isTurn = body.tools?.length > 0;
    if (isTurn && limit) {
      limit.resetsAt ??= Math.ceil(Date.now() / 1000) + limit.seconds;
      if (Date.now() < limit.resetsAt * 1000)
        return (limit.refused++, refuseAtLimit(response, limit.resetsAt));
    }
    if (isTurn) requests.push(body);
    const turn = body.messages.filter(({ role }) => role === 'assistant').length;
    const call = isTurn && (await callIn(turn, body));
    streamMessage(response, [
      call ? { type: 'tool_use', id: `toolu_${turn}`, ...call } : { type: 'text', text: 'done' },
    ]);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    port: server.address().port,
    requests,
    /** The calls so far, and what a generator has thrown. */
    calls: made,
    failures,
    /** From the next turn on, the plan is at its limit for so long. Gives its `resetsAt`, and the turns `refused`. */
    limitFor: (seconds) => (limit = { seconds, refused: 0 }),
    /** All that the model was given in its last turn, as one text. */
    context: () => JSON.stringify(requests.at(-1)),
    /** What the model read as the result of each call. */
    results: () =>
      (requests.at(-1)?.messages ?? [])
        .flatMap(({ content }) => (Array.isArray(content) ? content : []))
        .filter(({ type }) => type === 'tool_result')
        .map((result) => ({ text: textOf(result.content), isError: result.is_error === true })),
    /** The pictures that the model was shown, in their order. */
    pictures: () =>
      (requests.at(-1)?.messages ?? [])
        .flatMap(({ content }) => content)
        .flatMap((block) => block.content ?? [])
        .filter(({ type }) => type === 'image')
        .map(({ source }) => Buffer.from(source.data, 'base64')),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
