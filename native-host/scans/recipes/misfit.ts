import { runInNewContext } from 'node:vm';

/** A selector's work may grow with a power of the page's depth, and both come from outside. */
const TIMEOUT_MS = 20_000;

/** A page is not as the recipe says. The message names the recipe's key, and what the page has instead. */
export class Misfit extends Error {
  /** The page that it is about, once that is known. */
  page?: { url: string; file: string };
}

/** Reads something on a page, within a limit of time, and names the page in what goes wrong. */
export function onPage<Result>(page: { url: string; file: string }, work: () => Result): Result {
  try {
    return runInNewContext('work()', { work }, { timeout: TIMEOUT_MS }) as Result;
  } catch (error) {
    const isTooMuch =
      error instanceof RangeError ||
      (error as { code?: unknown } | null)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    const misfit = isTooMuch ? new Misfit('the page is too deeply nested for these selectors') : error;
    if (misfit instanceof Misfit) misfit.page ??= page;
    throw misfit;
  }
}
