import { until } from './until.ts';

/** Waits for words from a program that has only just been started. */
export function untilItSays({ child }, words) {
  let said = '';
  child.stdout.on('data', (text) => (said += text));
  return until(() => said.includes(words), `"${words}"`, 40_000);
}
