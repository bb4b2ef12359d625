// Runs in every frame of an agent's tab, in the page's own world and before its scripts.
import type { Cell, Size } from '../../../policy/detail.ts';
import { HUMAN_CHECKS } from '../../../policy/human-check.ts';
import { listenForGood } from '../../platform/lasting-listeners.ts';
import type { Place, Report, View } from '../probe/reports.ts';
import { ADAPTERS } from '../viewers/adapters.ts';
import type { Book, FoundPicture, Tiles } from '../probe/adapter.ts';
import { recordBlobs } from '../probe/blobs.ts';
import { hasFacingPlace, parentOf, trailsAbove } from '../probe/layout.ts';
import { watchManifests } from '../probe/loaded-manifests.ts';
import { BINDING, PROBE } from '../probe/names.ts';
import { controlsOf, waysOf } from '../probe/pager.ts';
import type { Control, Leap, Way } from '../probe/controls/control.ts';
import { waysByAddress } from '../probe/controls/steps.ts';

/** Some changes raise no event, such as the end of a slide. */
const LOOK_EVERY_MS = 500;
const AFTER_CHANGE_MS = 50;
/** On a large or restless page we look less often, so that looking takes a twentieth of its time at most. */
const REST_PER_LOOK = 20;
const MOST_PICTURES = 20;

const { stringify } = JSON;
let lastView = '';
let lookTook = 0;

function send(report: Report): void {
  (Reflect.get(globalThis, BINDING) as ((text: string) => void) | undefined)?.(stringify(report));
}

const mayShowBook = (seen: FoundPicture[]): boolean =>
  seen.length + frames.length + document.images.length > 0;

function look(): { seen: FoundPicture[]; controls: Control[] } {
  const seen: FoundPicture[] = [];
  const taken = new Set<Element>();
  const isTaken = (element: Element | null): boolean =>
    element !== null && (taken.has(element) || isTaken(parentOf(element)));
  for (const adapter of ADAPTERS) {
    try {
      const found = adapter.look(isTaken);
      seen.push(...found.filter(({ area }) => area > 0));
      for (const { element } of found) taken.add(element);
    } catch {
      // A version of a library that its adapter cannot read is left to the last, as an unknown viewer.
    }
  }
  seen.sort((one, other) => other.area - one.area);
  // A frame may hold nothing but the controls.
  const controls = mayShowBook(seen) || window !== top ? controlsOf(seen[0]?.key) : [];
  return { seen: seen.slice(0, MOST_PICTURES), controls };
}

const rounded = ({ width, height }: Size): Size => ({
  width: Math.min(Math.round(width), 1e6),
  height: Math.min(Math.round(height), 1e6),
});

function placeIn(book: Book | Control): Place {
  const { id, position, count, oftenPart } = book;
  return { book: id.slice(0, 2000), position, count, label: book.label(position).slice(0, 200), oftenPart };
}

function view(): View {
  const { seen, controls } = look();
  const pictures = seen.map(({ element, viewer, kind, key, area, state, book, isMissing, ...size }) => ({
    ...{ viewer, kind, area, state, isMissing, ...rounded(size) },
    key: key.slice(0, key.startsWith('data:') ? 200 : 32_000),
    box: rounded(element.getBoundingClientRect()),
    hasFacingPlace: kind === 'whole' && hasFacingPlace(element),
    followsAnother: seen.some((other) => other.viewer === viewer && trailsAbove(other.element, element)),
    place: book && placeIn(book),
  }));
  return {
    address: mayShowBook(seen) || controls.length > 0 ? location.href.slice(0, 32_000) : '',
    pictures,
    statements: controls.map((control) => ({
      ...placeIn(control),
      weight: control.weight,
      mayBeLabel: control.mayBeLabel === true,
      mayBePart: control.mayBePart,
      namesImage: control.namesImage,
      countsHits: control.countsHits,
    })),
  };
}

function changed(): void {
  const began = performance.now();
  const now = view();
  lookTook = performance.now() - began;
  if (stringify(now) === lastView) return;
  lastView = stringify(now);
  send({ kind: 'view', view: now });
}

function tilesOf(key: string): Tiles {
  const tiles = look().seen.find((each) => each.key === key)?.tiles;
  if (!tiles) throw new Error('The scan is no longer shown.');
  return tiles;
}

const isNamed = (book: Book | Control | undefined, id: string): boolean => book?.id.slice(0, 2000) === id;

function waysFor(leap: Leap): Way[] {
  const { seen, controls } = look();
  const { turn, isBare } = seen.find(({ book }) => isNamed(book, leap.book))?.book ?? {};
  const [byViewer, byPage] = [turn ? [{ go: () => turn(leap.to) }] : [], waysOf(controls, leap)];
  return [...(isBare ? [...byPage, ...byViewer] : [...byViewer, ...byPage]), ...waysByAddress(leap)];
}

const probe = {
  view() {
    // The worker now knows of a view that was not reported, so a return to the reported one is news.
    lastView = '';
    return view();
  },
  wall() {
    const shows = (selector: string): boolean =>
      [...document.querySelectorAll(selector)].some(
        (element) => element instanceof HTMLScriptElement || element.checkVisibility(),
      );
    if (Object.values(HUMAN_CHECKS).some(({ selector }) => shows(selector))) return 'human-check';
    return shows('input[type=password]') ? 'login' : 'none';
  },
  tiling: (key: string) => ({ levels: tilesOf(key).levels(), shown: tilesOf(key).shown() }),
  tileUrls(key: string, level: number, cells: Cell[]) {
    const tiles = tilesOf(key);
    return cells.map((cell) => new URL(tiles.url(level, cell), document.baseURI).href);
  },
  loadTile(key: string, level: number, cell: Cell) {
    tilesOf(key).load(level, cell);
  },
  reveal(key: string) {
    look()
      .seen.find((each) => each.key === key)
      ?.element.scrollIntoView();
  },
  labels(id: string) {
    const { seen, controls } = look();
    const book = [...seen.map((each) => each.book), ...controls].find((each) => isNamed(each, id));
    return Array.from({ length: book?.count ?? 0 }, (_, at) => book?.label(at + 1).slice(0, 200));
  },
  ways: (leap: Leap) => waysFor(leap).map(({ address }) => address ?? null),
  turn(leap: Leap, way: number) {
    waysFor(leap)[way]?.go();
  },
};

function install(): void {
  Object.defineProperty(globalThis, Symbol.for(PROBE), { value: Object.freeze(probe) });
  recordBlobs();
  watchManifests();
  for (const adapter of ADAPTERS) adapter.watch?.(changed);

  let due = false;
  const soon = (): void => {
    if (due) return;
    due = true;
    setTimeout(
      () => {
        due = false;
        changed();
      },
      Math.max(AFTER_CHANGE_MS, Math.min(lookTook * REST_PER_LOOK, 2000)),
    );
  };
  new MutationObserver(soon).observe(document, { subtree: true, childList: true, attributes: true });
  listenForGood(window, ['load'], changed);
  setInterval(soon, LOOK_EVERY_MS);
  const input = (): void => {
    // What the input is about to replace must be on record first.
    changed();
    send({ kind: 'input' });
  };
  listenForGood(window, ['pointerdown', 'click', 'keydown'], input, { passive: true });
  // A control that a script has set shows its new number already, which is not that of the picture.
  listenForGood(window, ['input', 'change'], () => send({ kind: 'input' }), { passive: true });
}

if (!(Symbol.for(PROBE) in globalThis)) install();
