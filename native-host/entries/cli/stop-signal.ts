/**
 * Gives the work a signal for Ctrl+C and SIGTERM, so that it can say what it has done. A second one ends
 * the process at once, unless the work `mustFinish`, which also outlasts the closing of its terminal.
 */
export async function withStopSignal<Result>(
  work: (signal: AbortSignal) => Promise<Result>,
  { mustFinish = false } = {},
): Promise<Result> {
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  const signals = ['SIGINT', 'SIGTERM', ...(mustFinish ? ['SIGHUP'] : [])];
  for (const signal of signals) process[mustFinish ? 'on' : 'once'](signal, stop);
  try {
    return await work(stopping.signal);
  } finally {
    for (const signal of signals) process.off(signal, stop);
  }
}
