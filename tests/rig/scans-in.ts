import { scansIn } from '../../native-host/scans/intake/pages.ts';
import { Refusal } from '../../native-host/scans/intake/refusal.ts';
import { scratchDesk } from './desk.ts';

/** The scans in a file, or the code of its refusal. */
export async function outcomeOf(bytes, pick) {
  const scans = [];
  try {
    for await (const scan of scansIn(bytes, pick)) scans.push(scan);
    return scans;
  } catch (error) {
    if (error instanceof Refusal) return error.code;
    throw error;
  }
}

/** A research with one book, and a task that waits for these images of it. */
export function waitingFor(images) {
  const desk = scratchDesk();
  desk.book();
  return { ...desk, task: desk.wait({ images }) };
}
