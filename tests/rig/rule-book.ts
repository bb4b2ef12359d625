import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { admit, awaitSlot } from '../../native-host/admission/admission.ts';
import { judgeStored } from '../../native-host/admission/judge.ts';
import { readRobots } from '../../native-host/admission/robots-file.ts';
import { askHuman } from '../../native-host/operations/consent/ask-human.ts';
import { asCaller } from '../../native-host/research/caller.ts';
import { Machine } from '../../native-host/store/machine.ts';
import { storePermission } from '../../native-host/store/permissions.ts';
import { storeRobots } from '../../native-host/store/robots-copies.ts';
import { parseAddress } from '../../policy/address.ts';
import { testClock } from './test-clock.ts';

/** The shipped list and a real, empty store, on a clock that waits for nobody. It lasts for one test. */
export function ruleBook(extra = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'strom-rules-')));
  const clock = testClock();
  const machine = new Machine(join(dir, 'data'), clock);
  const requester = { machine, env: { STROM_OFFLINE: '1' }, session: 'one', ...extra };
  onTestFinished(() => {
    machine.db.close();
    rmSync(dir, { recursive: true, force: true });
  });

  return {
    dir,
    clock,
    machine,
    requester,
    /** Does work as a caller with no research, who is asked as a command would be. */
    as: (presence, work) =>
      asCaller({ machine, env: requester.env, cwd: dir, presence, researchDir: null, ask: askHuman }, work),
    verdict: (url, way = 'fetch') => judgeStored(requester, { url, way }),
    code: (url, way = 'fetch') => judgeStored(requester, { url, way }).code,
    give: (site, way) => storePermission(machine, site, way && { way, detail: 'readable' }),
    robots: (host, text) => storeRobots(machine, parseAddress(host), readRobots(Buffer.from(text))),
    /** Reserves a slot and does not wait for it. */
    reserve: (url, way = 'fetch') => admit(requester, { url, way }, { state: 'reserved', kind: 'page' }),
    /** Makes a request as far as the ledger knows, and gives its verdict. */
    async request(url, way = 'fetch') {
      const { verdict, slot } = await this.reserve(url, way);
      if (slot !== undefined) await awaitSlot(requester, { url, way }, slot, { as: 'sent' });
      return verdict;
    },
  };
}
