/** The address that a blob, or a bitmap made of it, came from. */
export const origins = new WeakMap<object, string>();

/**
 * The debugger keeps no copy of an answer that `fetch` turns straight into a blob. Read as a buffer
 * first, it is recorded, and the page gets an equal blob.
 */
export function recordBlobs(): void {
  // eslint-disable-next-line @typescript-eslint/unbound-method -- the proxy passes `this` on
  Response.prototype.blob = new Proxy(Response.prototype.blob, {
    apply(original, response: Response) {
      const type = response.headers.get('content-type') ?? '';
      if (!/^(?:image\/|application\/octet-stream|$)/i.test(type)) return original.call(response);
      return response.arrayBuffer().then((bytes) => {
        const blob = new Blob([bytes], { type });
        origins.set(blob, response.url);
        return blob;
      });
    },
  });
}
