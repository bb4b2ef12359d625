import { Machine } from '../../native-host/store/machine.ts';
import { storePermission } from '../../native-host/store/permissions.ts';
import { storeSiteLimits } from '../../native-host/store/site-limits.ts';
import { startArchive } from '../practice/archive.ts';
import { serveIiifBook } from '../practice/iiif-book.ts';
import { serveSearchServices } from '../practice/search-services.ts';
import { scratchComputer } from './computer.ts';

export const BOOKS = 'books.example';

/** A research with task T1 in book B1, on a computer whose whole web is the practice archive. */
export async function onlineResearch({ seconds = 0.1 } = {}) {
  const archive = await startArchive();
  serveSearchServices(archive);
  serveIiifBook(archive, BOOKS);
  const computer = scratchComputer({ proxy: archive.proxy, env: archive.env });
  await computer.startResearch();
  await computer.ok('recordset', 'add', 'Births', '--url', `https://${BOOKS}/book`);
  await computer.ok('task', 'add', 'Find Anna', '--where', 'B1');
  const machine = new Machine(computer.home);
  storePermission(machine, BOOKS, { way: 'slow', detail: 'readable' });
  storeSiteLimits(machine, BOOKS, { seconds });
  return {
    archive,
    computer,
    machine,
    async close() {
      await archive.close();
      machine.db.close();
      computer.remove();
    },
  };
}
