import * as z from 'zod';
import { RUN_DOCTOR, RUN_SETUP } from '../policy/advice.ts';
import { errorOf, failureOf, StromError } from './errors.ts';
import { failure } from './failure.ts';

export type Methods = Record<string, { params: z.ZodType; result: z.ZodType }>;
export type Params<M extends Methods, Name extends keyof M> = z.infer<M[Name]['params']>;
export type Result<M extends Methods, Name extends keyof M> = z.infer<M[Name]['result']>;

export type Handlers<M extends Methods> = {
  [Name in keyof M]: (params: Params<M, Name>) => Result<M, Name> | Promise<Result<M, Name>>;
};

export type Call<M extends Methods> = <Name extends keyof M & string>(
  method: Name,
  params: Params<M, Name>,
) => Promise<Result<M, Name>>;

/** The result of a method that only does something. */
export const done = z.null();
export const nothing = z.object({});

const envelope = z.union([
  z.object({ id: z.number(), method: z.string(), params: z.unknown() }),
  z.object({ id: z.number(), error: failure }),
  z.object({ id: z.number(), result: z.unknown() }),
]);

function parse(schema: z.ZodType, value: unknown, method: string): unknown {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const where = parsed.error.issues[0]?.path.join('.') ?? '';
  throw new StromError('bad-message', `A message for ${method} is not as expected (${where}).`, RUN_DOCTOR);
}

export interface Peer<Theirs extends Methods> {
  call: Call<Theirs>;
  receive(message: unknown): void;
  /** Fails every call that is open or yet to come. */
  close(reason: StromError): void;
}

/** One end of a link over which both ends may call. All that arrives is checked against its schema. */
export function createPeer<Ours extends Methods, Theirs extends Methods>(link: {
  ours: Ours;
  theirs: Theirs;
  handlers: Handlers<Ours>;
  send(message: object): void;
}): Peer<Theirs> {
  const open = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  let lastId = 0;
  let closed: StromError | undefined;

  async function answer(id: number, method: string, params: unknown): Promise<void> {
    try {
      const schemas = Object.hasOwn(link.ours, method) && method in link.handlers && link.ours[method];
      if (!schemas) {
        throw new StromError('unknown-method', `This version does not know ${method}.`, RUN_SETUP);
      }
      const handler = link.handlers[method] as (params: unknown) => unknown;
      const result = await handler(parse(schemas.params, params, method));
      if (!closed) link.send({ id, result });
    } catch (error) {
      if (!closed) link.send({ id, error: failureOf(error) });
    }
  }

  return {
    async call(method, params) {
      if (closed) throw closed;
      const id = ++lastId;
      const result = await new Promise((resolve, reject) => {
        link.send({ id, method, params });
        open.set(id, { resolve, reject });
      });
      return parse(link.theirs[method]?.result ?? z.never(), result, method) as Result<Theirs, typeof method>;
    },
    receive(message) {
      const { data } = envelope.safeParse(message);
      if (!data) return;
      if ('method' in data) return void answer(data.id, data.method, data.params);
      const waiting = open.get(data.id);
      open.delete(data.id);
      if ('error' in data) waiting?.reject(errorOf(data.error));
      else waiting?.resolve(data.result);
    },
    close(reason) {
      closed = reason;
      for (const waiting of open.values()) waiting.reject(reason);
      open.clear();
    },
  };
}

/** Handlers that pass every one of these methods on. */
export function forwarding<M extends Methods>(methods: M, call: Call<M>): Handlers<M> {
  const entries = Object.keys(methods).map((method) => [
    method,
    (params: Params<M, string>) => call(method, params),
  ]);
  return Object.fromEntries(entries) as Handlers<M>;
}
