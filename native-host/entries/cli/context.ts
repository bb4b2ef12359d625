import { resolve } from 'node:path';
import { StromError } from '../../../protocol/errors.ts';
import { agentSession, presenceOf } from '../../platform/presence.ts';
import type { Presence } from '../../platform/presence.ts';
import type { Requester } from '../../admission/requester.ts';
import { findResearchDir, Research } from '../../research/research.ts';
import { homeOf } from '../../platform/home.ts';
import type { Environment } from '../../platform/home.ts';
import { Machine } from '../../store/machine.ts';
import { plainText } from './output.ts';

/** What a command works with. The stores are opened when they are first asked for. */
export class Context {
  readonly env: Environment = process.env;
  readonly presence: Presence = presenceOf(process.env, process.stdin.isTTY && process.stdout.isTTY);
  readonly json: boolean;
  readonly #researchOption: string | undefined;
  #machine: Machine | undefined;
  #research: Research | undefined;

  constructor(options: { json?: boolean; research?: string }) {
    this.json = options.json === true;
    this.#researchOption = options.research;
  }

  get machine(): Machine {
    return (this.#machine ??= new Machine(homeOf(this.env)));
  }

  researchIfAny(): Research | undefined {
    if (this.#research) return this.#research;
    const dir =
      this.#researchOption === undefined ? findResearchDir(process.cwd()) : resolve(this.#researchOption);
    return (this.#research = dir === undefined ? undefined : Research.open(this.machine, dir));
  }

  research(): Research {
    const research = this.researchIfAny();
    if (research) return research;
    const hint = 'Go to its folder or give --research DIR; to start one: strom init NAME';
    throw new StromError('no-research', 'There is no research in this folder or above it.', hint);
  }

  requester(): Requester {
    const { machine, env } = this;
    const research = this.researchIfAny();
    return { machine, env, researchDir: research?.dir, web: research?.web, session: agentSession(env) };
  }

  /** Tells a waiting human how far the work is. A program that reads our output gets none of it. */
  progress(line: string): void {
    if (process.stderr.isTTY && !this.json) process.stderr.write(`\r\x1b[K${plainText(line)}`);
  }

  close(): void {
    this.#research?.db.close();
    this.#machine?.db.close();
  }
}
