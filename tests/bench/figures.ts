export function median(values) {
  return [...values].sort((one, other) => one - other)[Math.floor(values.length / 2)];
}

/** The median of the differences between two series, round by round, with its 95 % interval. */
export function differenceOf(series, baseline) {
  const sorted = series.map((value, round) => value - baseline[round]).sort((one, other) => one - other);
  const reach = Math.ceil(0.98 * Math.sqrt(sorted.length));
  const [low, value, high] = [-reach, 0, reach].map((step) => sorted[Math.floor(sorted.length / 2) + step]);
  return { low, value, high };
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

export const say = (line) => process.stdout.write(`${line}\n`);

/** Prints a figure beside its target. A miss is reported as one and fails nothing. */
export function report({ what, value, atMost, unit = '×', basis = '' }) {
  const verdict = value <= atMost ? 'met' : 'MISSED';
  const figure = `${Number(value.toFixed(2))} ${unit} (at most ${atMost}, ${verdict})`;
  say(`FIGURE ${what}: ${figure}${basis && `; ${basis}`}`);
}
