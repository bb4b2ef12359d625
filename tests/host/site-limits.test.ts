import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Machine } from '../../native-host/store/machine.ts';
import { paceSettingsOf, storeSiteLimits } from '../../native-host/store/site-limits.ts';
import { writeSetting } from '../../native-host/store/settings.ts';

test("tightening the computer's limits tightens a site's, unless the human had loosened that", () => {
  const machine = new Machine(mkdtempSync(join(tmpdir(), 'strom-')));
  onTestFinished(() => {
    machine.db.close();
    rmSync(machine.home, { recursive: true });
  });
  const loosened = { seconds: 5, perHour: 500, perSession: 100 };
  storeSiteLimits(machine, 'pinned.test', { seconds: 10, perHour: 120, perSession: 5 });
  storeSiteLimits(machine, 'loosened.test', loosened);
  writeSetting(machine, 'archive.pace', 30);
  writeSetting(machine, 'archive.perHour', 60);
  writeSetting(machine, 'web.perHost', 10);
  expect(paceSettingsOf(machine, 'pinned.test').site).toEqual({ seconds: 30, perHour: 60, perSession: 5 });
  expect(paceSettingsOf(machine, 'loosened.test').site).toEqual(loosened);
});
