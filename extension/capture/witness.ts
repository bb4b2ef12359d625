import type { Choice } from './choice.ts';
import type { Place, Sight } from './sight.ts';

/** A viewer that has just shown a picture may take this long to put its address and number to it. */
const NAMING_MS = 2000;
/** While a page loads, its pictures come in any order. */
const LOADING_MS = 5000;
const LARGEST_PREVIEW = 2000;
const PREVIEW_GROWTH = 1.5;
/** Stands for the key of a picture that we have not seen. */
const NEVER_DRAWN = 'never drawn';

/** One stretch of time in which the tab shows one scan. */
export interface Showing {
  sight: Sight;
  since: number;
  /** The addresses that are this scan's own: it was the first to be shown under them. */
  addresses: Set<string>;
  /** Where the viewer says this scan stands. Absent while it still names the scan before. */
  position: number | undefined;
  /** There has been input since it began. */
  touched: boolean;
  /** The viewer has set out for another image. */
  left: boolean;
}

function isSharperCopy(preview: Sight, full: Sight): boolean {
  const sameShape = Math.abs((preview.width * full.height) / (preview.height * full.width) - 1) < 0.02;
  const small = Math.max(preview.width, preview.height) <= LARGEST_PREVIEW;
  return small && sameShape && full.width >= preview.width * PREVIEW_GROWTH;
}

/**
 * Remembers, for one document in a tab, which scan was shown under which address and position. Viewers
 * change picture, address and number at different moments, or change only the picture.
 */
export class Witness {
  /** The address by which the document was opened, with those that redirected to it. */
  readonly entrance: Set<string>;
  first: Showing | undefined;
  current: Showing | undefined;
  /** The book that the viewer named first. */
  firstBook: string | undefined;
  touched = false;
  /** The page and all that it named at first have loaded. */
  loaded = false;
  /** The names of the tab's present address. */
  #here: Set<string>;
  /** No scan has been shown under them yet. */
  #unclaimed = true;
  /** The position that the viewer still named when the current scan came. */
  #stalePosition: number | undefined;
  #loading: string | undefined;
  #loadingAtInput: string | undefined;

  constructor(addresses: readonly string[]) {
    this.entrance = new Set(addresses);
    this.#here = new Set(addresses);
  }

  /** Whether the tab is at this address, whatever it shows. */
  isAt(address: string): boolean {
    return this.#here.has(address);
  }

  /** Whether a scan is still to come under the present address. */
  get expectsScan(): boolean {
    return this.#unclaimed;
  }

  /** The document was opened by this address too. */
  alsoEnteredBy(address: string): void {
    this.entrance.add(address);
    this.first?.addresses.add(address);
    if (!this.touched) this.#here.add(address);
  }

  /** A hidden page may be turned before it has drawn its first scan, which then never shows. */
  input(undrawn = false): void {
    this.touched = true;
    if (this.current) this.current.touched = true;
    else this.#loadingAtInput ??= this.#loading ?? (undrawn ? NEVER_DRAWN : undefined);
  }

  addressChanged(address: string, now: number): void {
    const { current } = this;
    if (this.#here.has(address) && this.#here.size === 1) return;
    if (!current && !this.touched) {
      this.#here.add(address);
    } else if (current && !current.touched && !current.left && now - current.since < NAMING_MS) {
      this.#here = current.addresses.add(address);
      this.#unclaimed = false;
    } else if (!this.#here.has(address) || current?.addresses.has(address) !== true) {
      this.#here = new Set([address]);
      this.#unclaimed = true;
      this.#loadingAtInput = undefined;
    }
  }

  /** `sights` are all the tab's pictures, and `place` is where its viewer says it stands. */
  sees(choice: Choice, sights: readonly Sight[], place: Place | undefined, now: number): void {
    const { current } = this;
    this.firstBook ??= place?.book;
    this.#loading = choice.kind === 'loading' && choice.sight.key !== '' ? choice.sight.key : undefined;
    const sight = choice.kind === 'scan' ? choice.sight : undefined;
    if (!current) {
      if (sight) this.#begin(sight, place?.position, now);
      return;
    }

    const moved =
      place !== undefined && current.position !== undefined && place.position !== current.position;
    if (sight?.key === current.sight.key) {
      const naming =
        current === this.first && !current.touched && !current.left && now - current.since < NAMING_MS;
      if (moved && !naming) current.left = true;
      else if (current.left) this.#begin(sight, current.position, now);
      else if (place && place.position !== this.#stalePosition) current.position = place.position;
    } else if (!sight) {
      if (moved || (current.touched && this.#loading !== undefined && this.#loading !== current.sight.key))
        current.left = true;
    } else if (this.#isProvisional(current, now)) {
      Object.assign(current, { sight, position: place?.position, left: false });
    } else if (!moved && this.#replaces(current, sight, sights, now)) {
      Object.assign(current, { sight, since: now });
    } else {
      const stale = place !== undefined && place.position === current.position;
      this.#begin(sight, stale ? undefined : place?.position, now);
      if (stale) this.#stalePosition = place.position;
    }
  }

  /** Until a page has loaded, its layout shifts and its viewer may pass other images on the way to its own. */
  #isProvisional(current: Showing, now: number): boolean {
    const undisturbed = current === this.first && !this.touched && !this.#unclaimed;
    return undisturbed && !this.loaded && now - current.since < LOADING_MS;
  }

  /** The full scan takes the place of its preview, and of a lesser picture that merely loaded sooner. */
  #replaces(current: Showing, sight: Sight, sights: readonly Sight[], now: number): boolean {
    if (current.touched || current.left || this.#unclaimed) return false;
    const stays = sights.some(
      ({ key, area }) => key === current.sight.key && area >= current.sight.area * 0.9,
    );
    const overtaken = stays && current === this.first && now - current.since < LOADING_MS;
    return overtaken || isSharperCopy(current.sight, sight);
  }

  #begin(sight: Sight, position: number | undefined, now: number): void {
    const skipped = !this.current && this.#loadingAtInput !== undefined && this.#loadingAtInput !== sight.key;
    const addresses = new Set(this.#unclaimed && !skipped ? this.#here : []);
    this.#unclaimed = false;
    this.#stalePosition = undefined;
    this.current = { sight, since: now, addresses, position, touched: false, left: false };
    this.first ??= this.current;
  }
}
