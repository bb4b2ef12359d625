import { control, WEIGHTS } from './controls/control.ts';
import type { Control, Leap, Way } from './controls/control.ts';
import { dropDowns } from './controls/drop-down.ts';
import { listsOfEntries } from './controls/entries.ts';
import { fields } from './controls/field.ts';
import { looseControls } from './controls/hints.ts';
import { lines } from './controls/line.ts';
import { areHits, lists } from './controls/list.ts';
import { paginations } from './controls/pagination.ts';
import { rootsIn } from './layout.ts';

const MOST_CONTROLS = 20;

/** What the page's own controls say of its book. `picture` is the address of the largest picture on it. */
export function controlsOf(picture: string | undefined): Control[] {
  const roots = rootsIn();
  const rows = paginations();
  const entries = listsOfEntries(roots);
  const hits = entries.filter(areHits).map(({ length }) => length);
  const listed = lists(
    entries,
    picture,
    rows.map(({ holder }) => holder),
  );
  const all = [
    ...dropDowns(roots),
    ...fields(roots),
    ...listed.flatMap(({ said, guessed }) => (guessed ? [said, guessed] : said)),
    ...lines(roots),
    ...looseControls(roots),
  ].map((said) => ({
    ...said,
    countsHits: hits.includes(said.count ?? 0),
    oftenPart: listed.some(
      ({ isLightbox, isStated, length }) => isLightbox && !isStated && length === said.count,
    ),
  }));
  const gallery = listed.find(({ hasPictures }) => hasPictures);
  const [row] = rows;
  if (!gallery || !row) return [...all, ...rows.map(({ said }) => said)].slice(0, MOST_CONTROLS);

  // The row of numbers pages the thumbnails. What counts just these, as a lightbox does, counts no book.
  const isFromStart = row.said.position === 1 || gallery.isStated;
  return all
    .flatMap((said) => {
      if (said.count !== gallery.length) return said;
      return isFromStart && (said === gallery.said || row.said.position === 1)
        ? control({ ...said, count: undefined })
        : [];
    })
    .slice(0, MOST_CONTROLS);
}

/** The ways by which the page's controls make a turn, the surest first. */
export function waysOf(controls: readonly Control[], leap: Leap): Way[] {
  const { from, count, to } = leap;
  const fitting = controls.filter((each) => {
    const isAsLong = count !== undefined && each.count === count;
    const standsThere = each.position === 0 || from.includes(each.position);
    const mayBeStretch = each.weight === WEIGHTS.list || each.count === undefined || count === undefined;
    return isAsLong || (standsThere && mayBeStretch && each.weight > WEIGHTS.hint);
  });
  fitting.sort((one, other) => Number(other.weight > WEIGHTS.hint) - Number(one.weight > WEIGHTS.hint));
  return fitting.flatMap((each) => each.wayTo?.(to) ?? []);
}
