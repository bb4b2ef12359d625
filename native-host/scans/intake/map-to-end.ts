import pMap from 'p-map';

/** `pMap`, but a failure is thrown only once the work under way has ended, since its folder is then cleared. */
export function mapToEnd<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
  concurrency: number,
): Promise<Result[]> {
  const begun: Promise<Result>[] = [];
  const mapping = pMap(items, (item, index) => (begun[index] = work(item)), { concurrency });
  return mapping.finally(() => Promise.allSettled(begun));
}
