/** Tells `after` whenever any object is first given this property. */
function onAssignment(property: string, after: (owner: object, value: unknown) => void): void {
  Object.defineProperty(Object.prototype, property, {
    configurable: true,
    set(this: object, value: unknown) {
      Object.defineProperty(this, property, { value, configurable: true, enumerable: true, writable: true });
      after(this, value);
    },
  });
}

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
  onAssignment(property, (made) =>
    queueMicrotask(() => {
      if (!fits(made)) return;
      known = [...known.filter((each) => each.deref()), new WeakRef(made as Instance)];
      found(made as Instance);
    }),
  );
  return () => known.flatMap((each) => each.deref() ?? []);
}

/**
 * Finds the objects of a library whose private names Closure Compiler has shortened. Such a build gives each
 * public method its name by copying the short one, which the library itself goes on to call.
 */
export function watchCompiledInstances<Instance extends object>(
  method: string,
  found: (instance: Instance) => void,
): () => Instance[] {
  const met = new WeakSet<Instance>();
  let known: WeakRef<Instance>[] = [];
  const meet = (instance: Instance): void => {
    if (met.has(instance)) return;
    met.add(instance);
    known = [...known.filter((each) => each.deref()), new WeakRef(instance)];
    queueMicrotask(() => found(instance));
  };
  onAssignment(method, (owner, value) => {
    const prototype = owner as Instance;
    if (typeof value !== 'function') return;
    for (const name in prototype)
      if (name !== method && prototype[name] === value) listenTo(prototype, name, meet);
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
