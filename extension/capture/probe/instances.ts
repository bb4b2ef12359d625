/**
 * Finds the objects of a library that is bundled and has no global, by a private property that their
 * constructor sets. Minifiers keep such names. `found` is called once the constructor has returned.
 */
export function watchInstances<Instance extends object>(
  property: string,
  fits: (made: Partial<Instance>) => boolean,
  found: (instance: Instance) => void,
): () => Instance[] {
  let known: WeakRef<Instance>[] = [];
  Object.defineProperty(Object.prototype, property, {
    configurable: true,
    set(this: Instance, value: unknown) {
      Object.defineProperty(this, property, { value, configurable: true, enumerable: true, writable: true });
      queueMicrotask(() => {
        if (!fits(this)) return;
        known = [...known.filter((each) => each.deref()), new WeakRef(this)];
        found(this);
      });
    },
  });
  return () => known.flatMap((each) => each.deref() ?? []);
}

/** Tells `after` of each call of a built-in function, which otherwise behaves as before. */
export function listenTo<Owner extends object>(
  owner: Owner,
  name: keyof Owner,
  after: (self: Owner, args: unknown[], result: unknown) => void,
): void {
  owner[name] = new Proxy(owner[name] as Owner[keyof Owner] & (() => unknown), {
    apply(original, self: Owner, args: unknown[]) {
      const result: unknown = Reflect.apply(original, self, args);
      try {
        after(self, args, result);
      } catch {
        // Our listening must never break the page.
      }
      return result;
    },
  });
}
