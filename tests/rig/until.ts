export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Waits for the first truthy result. A failing look counts as "not yet". */
export async function until(look, what = String(look), patienceMs = 20_000) {
  let last;
  for (const end = performance.now() + patienceMs; performance.now() < end; await sleep(35)) {
    try {
      if ((last = await look())) return last;
    } catch (error) {
      last = error;
    }
  }
  throw new Error(`Waited in vain for ${what} (last: ${last})`);
}
