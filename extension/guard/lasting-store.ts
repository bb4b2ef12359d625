import { openDB } from 'idb';
import type { AnswerSeen, Rulebook } from '../../protocol/guard.ts';

/** An agent's tab outside its groups. It has its place in its window where the human has the same address open. */
export interface Stray {
  url: string;
  index?: number;
}

/** What must outlast the browser, so that the guard holds while the host is down. */
interface Kept {
  /** `ownStop`: the human has pressed Stop here, and no rulebook has said so yet. */
  rules: { book: Rulebook; gates: string[]; ownStop: boolean };
  unsent: AnswerSeen[];
  /** The names of the agent's tab groups, by which they are known when Chrome restores them. */
  groups: string[];
  strays: Stray[];
  /** The hosts that have turned a burst away, with the gap that their tiles keep since. */
  slowed: [host: string, pace: { gapMs: number; until: number }][];
}

const database = openDB('guard', 1, { upgrade: (created) => created.createObjectStore('kept') });

export async function recall<Key extends keyof Kept>(key: Key): Promise<Kept[Key] | undefined> {
  return (await (await database).get('kept', key)) as Kept[Key] | undefined;
}

export async function keep<Key extends keyof Kept>(key: Key, value: Kept[Key]): Promise<void> {
  await (await database).put('kept', value, key);
}
