import { expect, test } from 'vitest';
import { admit } from '../../native-host/admission/admission.ts';
import { PageTurns, refusalOfCaused } from '../../native-host/admission/page-turns.ts';
import { readRobots } from '../../native-host/admission/robots-file.ts';
import { storeOwnArchive } from '../../native-host/store/archive-list.ts';
import { storePermission } from '../../native-host/store/permissions.ts';
import { storeRobots } from '../../native-host/store/robots-copies.ts';
import { writeSetting } from '../../native-host/store/settings.ts';
import { parseAddress } from '../../policy/address.ts';
import { scratchDesk } from '../rig/desk.ts';

const PAGE = 'https://a.test/viewer';

function setUp(entry = {}) {
  const { machine, requester: offline, research } = scratchDesk();
  const requester = { ...offline, env: { STROM_OFFLINE: '1' }, session: 'one', researchDir: research.dir };
  storeOwnArchive(machine, { host: 'a.test', name: 'A', archive: 'a', tier: 'allowed', ...entry });
  storeOwnArchive(machine, { host: 'b.test', name: 'B', archive: 'b', tier: 'allowed' });
  for (const host of ['a.test', 'b.test', 'maps.test'])
    storeRobots(
      machine,
      parseAddress(`https://${host}/`),
      readRobots(Buffer.from('User-agent: *\nDisallow: /closed')),
    );
  const ledger = () =>
    machine.db.all('SELECT site, kind FROM ledger').map(({ site, kind }) => `${site} ${kind}`);
  return { machine, requester, ledger, turns: new PageTurns() };
}

const asking = (asks, url = PAGE) => ({ tabId: 1, url, asks });

test.each([
  ['its own site', 'https://a.test/api', 'a.test turn'],
  ['a third site', 'https://maps.test/api', 'a.test turn'],
  ['another archive', 'https://b.test/manifest', 'b.test turn'],
])('content from %s counts where it should', async (_, asks, row) => {
  const { requester, turns, ledger } = setUp();
  await turns.slotOfTurn(requester, asking(asks));
  expect(ledger()).toEqual([row]);
});

test("robots.txt binds what a click asks of an archive, and a third site's only what a script asks itself", async () => {
  const { requester } = setUp();
  const codeOf = async (asks, url) => (await refusalOfCaused(requester, asking(asks, url)))?.code;
  expect(await codeOf('https://a.test/open')).toBeUndefined();
  expect(await codeOf('https://a.test/closed')).toBe('robots-path');
  expect(await codeOf('https://b.test/closed')).toBe('robots-path');
  expect(await codeOf('https://maps.test/closed')).toBeUndefined();
  expect(await codeOf('https://maps.test/closed', 'https://maps.test/closed')).toBe('robots-path');
});

test('a turn whose tab goes elsewhere gives its slot back', async () => {
  const { requester, turns, ledger, machine } = setUp({ pace: { seconds: 20 } });
  await turns.slotOfTurn(requester, asking());
  let resolve;
  const sleeping = new Promise((begun) => (resolve = begun));
  machine.clock.sleep = (_, signal) => new Promise((wake) => resolve(signal.addEventListener('abort', wake)));
  const second = turns.slotOfTurn(requester, asking()).catch(({ code }) => code);
  await sleeping;
  await turns.leave(1);
  expect([await second, ledger()]).toEqual(['superseded', ['a.test turn']]);
});

test("tiles use up an archive's own hourly limit, but not the human's", async () => {
  const { requester, turns, machine } = setUp({ tier: 'restricted', pace: { perHour: 5 } });
  storePermission(machine, 'a.test', { way: 'browser', detail: 'full' });
  writeSetting(machine, 'archive.perHour', 2);
  const tile = () => turns.slotOfTile(requester, asking('https://a.test/1_files/9/0_0.jpg'));
  const open = async () =>
    (await admit(requester, { url: PAGE, way: 'browser' }, { state: 'sent', kind: 'page' })).verdict.code;
  for (let count = 0; count < 4; count++) await tile();
  expect([await open(), await open()]).toEqual(['pace', 'hourly-limit']);
  await expect(tile()).rejects.toMatchObject({ code: 'hourly-limit' });
});

test('where an archive states no pace, a tile takes no slot', async () => {
  const { requester, turns, ledger } = setUp();
  expect([await turns.slotOfTile(requester, asking('https://a.test/1_files/9/0_0.jpg')), ledger()]).toEqual([
    {},
    [],
  ]);
});
