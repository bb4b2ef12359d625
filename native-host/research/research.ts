import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { step, tell } from '../../policy/advice.ts';
import type { WebAccess } from '../../policy/web-access.ts';
import { StromError } from '../../protocol/errors.ts';
import { checkFolder } from '../platform/given-folder.ts';
import type { Database } from '../store/database.ts';
import type { Machine } from '../store/machine.ts';
import { forgetMark } from '../store/research-marks.ts';
import { recordsIn } from './database-copies.ts';
import { mirrorRecords, nameOf, openDatabase, RESEARCH_FILE, webAccessOf } from './research-file.ts';
import { requireUndoubted } from './doubts.ts';
import { countChange, noteEditions } from './editions.ts';
import { readMeta, writeMeta } from './meta.ts';
import { damagedAdvice, databaseGone, onlyCopyLeft } from './research-folder.ts';

export { findResearchDir, RESEARCH_FILE } from './research-file.ts';

/** A folder with its database, inbox and filed images. While `doubtsAbout` finds anything, it is only read. */
export class Research {
  readonly dir: string;
  readonly machine: Machine;
  readonly db: Database;

  private constructor(machine: Machine, dir: string, lockTimeoutMs?: number) {
    this.machine = machine;
    this.dir = realpathSync.native(dir);
    this.db = openDatabase(this.dir, () => damagedAdvice(this.dir), lockTimeoutMs);
    this.db.watchWrites({
      begun: () => requireUndoubted(this),
      changed: () => countChange(this),
      committed: () => {
        try {
          noteEditions(this);
        } catch {
          // The change is made, and must not look failed. The next opening notes it.
        }
      },
    });
  }

  static create(machine: Machine, dir: string, name: string): Research {
    if (existsSync(join(dir, RESEARCH_FILE))) {
      const isSound = recordsIn(join(dir, RESEARCH_FILE)) !== undefined;
      const hint = isSound
        ? 'Work in it, or choose another folder with --dir.'
        : tell`Its database does not open. ${damagedAdvice(dir)}`;
      throw new StromError('research-exists', `${dir} already holds a research.`, hint);
    }
    const folders = ['inbox', 'media', 'web'].map((name) => join(dir, name));
    for (const folder of [dir, ...folders]) checkFolder(folder);
    const copyLeft = onlyCopyLeft(dir);
    if (copyLeft) throw copyLeft;
    for (const folder of folders) mkdirSync(folder, { recursive: true });
    forgetMark(machine, realpathSync.native(dir));
    const research = new Research(machine, dir);
    research.setMeta('name', name);
    research.mirror();
    return research;
  }

  /** Opening also makes a moved or copied research known to this computer. */
  static open(machine: Machine, dir: string, lockTimeoutMs?: number): Research {
    const file = join(dir, RESEARCH_FILE);
    // A folder that may not be entered fails here, and is not taken for one without a research.
    const ifThere = { throwIfNoEntry: false } as const;
    const stats = statSync(dir, ifThere)?.isDirectory() ? statSync(file, ifThere) : undefined;
    if (!stats) {
      const hint = tell`Check the folder, or start one there: ${step('init', { dir }, { name: 'NAME' })}`;
      throw databaseGone(dir) ?? new StromError('no-research', `There is no research in ${dir}.`, hint);
    }
    const research = new Research(machine, dir, lockTimeoutMs);
    try {
      research.mirror();
      noteEditions(research);
    } catch (error) {
      research.db.close();
      throw error;
    }
    return research;
  }

  get name(): string {
    return nameOf(this);
  }

  get web(): WebAccess {
    return webAccessOf(this);
  }

  meta(key: string): unknown {
    return readMeta(this.db, key);
  }

  setMeta(key: string, value: unknown): void {
    writeMeta(this.db, key, value);
  }

  time(): string {
    return new Date(this.machine.wall()).toISOString();
  }

  /** The absolute form of a stored path. A database from elsewhere cannot point out of its folder. */
  path(stored: string): string {
    const within = (path: string): string =>
      join(this.dir, ...path.split(/[/\\]/).filter((part) => part !== '..'));
    // A copy by way of a Mac may spell an accent as a letter and a mark.
    const decomposed = stored.normalize('NFD');
    const respelt = decomposed !== stored && !existsSync(within(stored)) && existsSync(within(decomposed));
    return within(respelt ? decomposed : stored);
  }

  /** Tells the computer which sites this research records. */
  mirror(): void {
    mirrorRecords(this);
  }
}
