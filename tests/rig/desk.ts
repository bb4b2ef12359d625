import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { takeInbox } from '../../native-host/scans/intake/inbox.ts';
import { addArchive } from '../../native-host/research/archives.ts';
import { storeBook, UNDESCRIBED } from '../../native-host/research/books.ts';
import { getImage, heldNumbers } from '../../native-host/research/images.ts';
import { Research } from '../../native-host/research/research.ts';
import { addTask, getTask } from '../../native-host/research/tasks.ts';
import { startWait } from '../../native-host/research/waits.ts';
import { wantedWait } from '../../native-host/research/wanted-wait.ts';
import { Machine } from '../../native-host/store/machine.ts';
import { writeSetting } from '../../native-host/store/settings.ts';
import { compareNumbers } from '../../policy/image-number.ts';
import { ROOT } from './computer.ts';
import { put } from './files.ts';
import { testClock } from './test-clock.ts';

/** The environment for a command that is not to wait for files to settle. */
export const SETTLED = {
  NODE_OPTIONS: `--require ${JSON.stringify(join(ROOT, 'tests/rig/settled-clock.cjs'))}`,
};

/** Fills a research without starting a process for each record. */
export function deskOf(research) {
  const desk = {
    research,
    archive: (name, url) => addArchive(research, { name, url, automation: null, termsUrl: null }).id,
    book: (facts = {}) => storeBook(research, { ...UNDESCRIBED, title: 'Baptisms', ...facts }).id,

    /** A new task that waits as `task wait` would have it. `save` puts a file in its folder. */
    wait(typed, { where = [], what = 'Find Marie' } = {}) {
      const { id } = addTask(research, what, 'search', where);
      const stored = startWait(research, id, wantedWait(research, id, typed)).folder;
      const folder = stored && research.path(stored);
      return {
        id,
        folder,
        state: () => getTask(research, id).state,
        save: async (name, content) => put(join(folder, name), await content),
        left: () => readdirSync(folder).sort(),
      };
    },
    held: (book = 1) => [...heldNumbers(research, book)].sort(compareNumbers),
    bytesOf: (number, book = 1) => readFileSync(research.path(getImage(research, book, number).path)),
  };
  return desk;
}

/** A scratch computer and research for one test, on a clock that passes the settling time at once. */
export function scratchDesk() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'strom-desk-')));
  const clock = testClock(Date.now());
  const machine = new Machine(join(dir, 'data'), clock);
  writeSetting(machine, 'downloads.dir', join(dir, 'Downloads'));
  const opened = [];
  onTestFinished(() => {
    for (const { db } of [...opened, machine]) db.close();
    rmSync(dir, { recursive: true, force: true });
  });

  function another(name) {
    const research = Research.create(machine, join(dir, name), name);
    opened.push(research);
    /** Lets every file settle, and takes the inbox in. */
    function take() {
      clock.advance(Math.max(0, Date.now() - machine.wall()) + 3100);
      return takeInbox(research);
    }
    return { ...deskOf(research), take };
  }
  return { dir, clock, machine, requester: { machine, env: { HOME: dir } }, another, ...another('Family') };
}

/** What was refused, as `{ '40.jpg': 'damaged' }`. */
export const causes = ({ refused }) =>
  Object.fromEntries(refused.map(({ file, code }) => [basename(file), code]));
