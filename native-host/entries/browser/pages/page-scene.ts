import type { Scene } from '../../../admission/scene.ts';

/** What the host answers the extension's pages with. */
export interface PageScene extends Scene {
  /** Tells the pages of a change. Returns once the browser holds the rules as they are stored now. */
  changed(what: 'ledger' | 'waiting'): Promise<void>;
}
