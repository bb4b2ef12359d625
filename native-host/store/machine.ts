import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { steadyTime } from '../../policy/steady-clock.ts';
import type { Anchor } from '../../policy/steady-clock.ts';
import { systemClock } from '../platform/clock.ts';
import type { Clock } from '../platform/clock.ts';
import { Database } from './database.ts';
import { MEND_STORE } from './lost-rules.ts';
import { MACHINE_MIGRATIONS } from './machine-schema.ts';
import { listCopies } from './rules-copies.ts';
import { statsOf, StoreKeeper } from './store-keeper.ts';

export const MACHINE_FILE = 'strom-guard.db';

const PRAGMAS = 'PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 100';

/** What this computer knows, whichever research is at work. */
export class Machine {
  readonly home: string;
  readonly clock: Clock;
  readonly db: Database;
  readonly #keeper: StoreKeeper;

  /** A store is made only where no copy of the rules shows that there has been one. */
  constructor(home: string, clock: Clock = systemClock) {
    this.home = home;
    this.clock = clock;
    const file = join(home, MACHINE_FILE);
    const copies = listCopies(home);
    if (copies.length > 0) statsOf(file);
    else mkdirSync(home, { recursive: true, mode: 0o700 });
    this.db = new Database(file, MACHINE_MIGRATIONS, PRAGMAS, { mend: () => MEND_STORE });
    try {
      this.#keeper = new StoreKeeper({ home, file, db: this.db, wall: () => this.wall() }, copies);
    } catch (error) {
      this.db.close();
      throw error;
    }
    this.db.watchWrites(this.#keeper);
  }

  /** Fails if the store has been deleted, emptied or replaced since it was opened. */
  requireIntact(): void {
    this.#keeper.requireIntact();
  }

  /** The calendar's time, for what people read. */
  wall(): number {
    return this.clock.read().wall;
  }

  /** The ledger's time, for every wait and limit. */
  now(): number {
    return this.#anchorNow().steady;
  }

  /** The ledger's time, for storing: it also moves the anchor, so that what is stored stays in the past. */
  stamp(): number {
    return this.db.transaction(() => {
      const anchor = this.#anchorNow();
      this.db.run('INSERT OR REPLACE INTO clock VALUES (1, ?)', JSON.stringify(anchor));
      return anchor.steady;
    });
  }

  #anchorNow(): Anchor {
    const stored = this.db.get<{ anchor: string }>('SELECT anchor FROM clock');
    const reading = this.clock.read();
    return {
      ...reading,
      steady: stored ? steadyTime(JSON.parse(stored.anchor) as Anchor, reading) : reading.wall,
    };
  }

  /** Changes whenever anything changes that the browser's rules are made from. */
  rulesRevision(): number {
    return this.db.get<{ rules: number }>('SELECT rules FROM revision')?.rules ?? 0;
  }
}
