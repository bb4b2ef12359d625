import { formatNumbers } from '../../policy/image-number.ts';
import { formatId } from './ids.ts';
import { heldNumbers } from './images.ts';
import type { Image } from './images.ts';
import type { Research } from './research.ts';
import { addNote } from './tasks.ts';
import { returnTasks, waitAlsoFor } from './waits.ts';

export interface Followed {
  /** The tasks that now have their images. */
  woken: number[];
  /** The open tasks that had returned on an image that is gone. */
  waiting: number[];
}

/** Sets open tasks waiting again whose last wait was for one of these numbers, where that is now empty. */
export function waitAgainFor(
  research: Research,
  book: number,
  numbers: readonly string[],
  only?: number,
): number[] {
  const held = heldNumbers(research, book);
  const empty = new Set(numbers.filter((number) => !held.has(number)));
  const ended = research.db.all<{ task: number; numbers: string; url: string | null; about: string | null }>(
    `SELECT task, numbers, url, about FROM waits JOIN tasks ON tasks.id = task
     WHERE book = ? AND task = coalesce(?, task) AND ended IS NOT NULL AND done IS NULL AND removed IS NULL
       AND waits.id = (SELECT max(id) FROM waits WHERE task = tasks.id)`,
    ...[book, only ?? null],
  );
  return ended.flatMap(({ task, url, about, numbers: stored }) => {
    const awaited = JSON.parse(stored) as string[];
    const lost = awaited.filter((number) => empty.has(number));
    const still = awaited.filter((number) => held.has(number) || empty.has(number));
    if (lost.length === 0 || !waitAlsoFor(research, task, { book, numbers: still, url, about })) return [];
    addNote(
      research,
      task,
      'strom',
      `It waits again: ${formatId('B', book)}:${formatNumbers(lost)} is no longer in.`,
    );
    return [task];
  });
}

/** Lets the waits follow, after images have come to these places or left them. */
export function followPlaces(
  research: Research,
  places: readonly Pick<Image, 'book' | 'number'>[],
): Followed {
  const followed: Followed = { woken: [], waiting: [] };
  for (const book of new Set(places.map((place) => place.book))) {
    const numbers = [...new Set(places.flatMap((place) => (place.book === book ? place.number : [])))];
    followed.waiting.push(...waitAgainFor(research, book, numbers));
    followed.woken.push(...returnTasks(research, book, []));
  }
  return followed;
}
