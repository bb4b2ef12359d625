export function median(values) {
  return [...values].sort((one, other) => one - other)[Math.floor(values.length / 2)];
}

export async function timeOf(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of each job, in ms. They take turns, so that a busy moment costs all alike. */
export async function compare(jobs, rounds) {
  const times = Object.fromEntries(Object.keys(jobs).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, job] of Object.entries(jobs)) times[name].push(await timeOf(() => job(round)));
  }
  return Object.fromEntries(Object.entries(times).map(([name, each]) => [name, median(each)]));
}

/** Prints a figure beside its target. A miss is reported as one and fails nothing. */
export function report({ what, value, atMost, unit = '×', basis = '' }) {
  const verdict = value <= atMost ? 'met' : 'MISSED';
  const figure = `${Number(value.toFixed(2))} ${unit} (at most ${atMost}, ${verdict})`;
  process.stdout.write(`FIGURE ${what}: ${figure}${basis && `; ${basis}`}\n`);
}
