import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import type { RequestRecord } from '../../../protocol/request-log.ts';
import { allRecords } from '../../store/logged-requests.ts';
import type { Machine } from '../../store/machine.ts';
import { logRequests } from '../../store/request-log.ts';
import type { CarriedRules } from './format.ts';
import type { BackupReader } from './zip-reader.ts';

/** The log may be too long for the memory, and a hook may be waiting for the store. */
const RECORDS_AT_ONCE = 2000;

function* linesOf(machine: Machine): Generator<string> {
  for (const records of allRecords(machine, RECORDS_AT_ONCE))
    yield records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

/** Writes the request log into a file, one request a line. */
export async function writeLog(machine: Machine, path: string): Promise<void> {
  await pipeline(linesOf(machine), createWriteStream(path));
}

/** A backup without a log of its own has what its ledger counted. The keys are those that a migration gives. */
function recordsOfLedger({ requests }: CarriedRules): RequestRecord[] {
  const counts = new Map<string, number>();
  return requests.map(({ site, wall, way, kind, url, status, session }) => {
    const moment = `${site} ${wall}`;
    const count = (counts.get(moment) ?? 0) + 1;
    counts.set(moment, count);
    const key = `${moment} ${count}`;
    return {
      ...{ site, wall, key, way, url, status, failure: null, session },
      method: kind === 'post' ? 'POST' : 'GET',
      cause: way === 'browser' ? 'open' : way === 'download' ? way : 'fetch',
      evidence: status === null ? 'unseen' : 'seen',
      partOf: { key, kind, url, images: null },
    };
  });
}

/** Fails if the backup's log is damaged. */
export async function checkLog(backup: BackupReader): Promise<void> {
  for (const parts = backup.log(); !(await parts.next()).done;);
}

/** Adds a backup's requests to the log. Doing it again changes nothing. */
export async function restoreLog(machine: Machine, backup: BackupReader, rules: CarriedRules): Promise<void> {
  if (!backup.contents.log) logRequests(machine, recordsOfLedger(rules));
  for await (const records of backup.log()) {
    logRequests(machine, records);
    await setImmediate();
  }
}
