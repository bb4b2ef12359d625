import type { Robots } from '../../policy/robots.ts';
import type { WebAccess } from '../../policy/web-access.ts';
import type { Environment } from '../platform/environment.ts';
import type { Machine } from '../store/machine.ts';
import type { Network } from '../net/network.ts';

/** Who is asking, and from where. */
export interface Requester {
  machine: Machine;
  env: Environment;
  network?: Network | undefined;
  /** The folder of the research at work, whose records count. */
  researchDir?: string | undefined;
  web?: WebAccess | undefined;
  session?: string | undefined;
  /** The agent's client can put a question to the human. */
  canAsk?: boolean;
  /** Judge as if the human had not stopped the agent: no request follows from the verdict. */
  despiteStop?: boolean;
  /** Judge as if this were the site's robots.txt, and store nothing. */
  robots?: Robots | undefined;
}
