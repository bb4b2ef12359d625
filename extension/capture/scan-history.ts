import type { Choice } from './choice.ts';
import type { Place, PagePicture } from './probe/reports.ts';

/** A viewer that has just shown a picture may take this long to put its address and number to it. */
const NAMING_MS = 2000;
/** While a page loads, its pictures come in any order. */
const LOADING_MS = 5000;
const LARGEST_PREVIEW = 2000;
const PREVIEW_GROWTH = 1.5;

/** One stretch of time in which the tab shows one scan. */
export interface ShownScan {
  picture: PagePicture;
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

function isSharperCopy(preview: PagePicture, full: PagePicture): boolean {
  const sameShape = Math.abs((preview.width * full.height) / (preview.height * full.width) - 1) < 0.02;
  const small = Math.max(preview.width, preview.height) <= LARGEST_PREVIEW;
  return small && sameShape && full.width >= preview.width * PREVIEW_GROWTH;
}

/**
 * Remembers, for one document in a tab, which scan was shown under which address and position. Viewers
 * change picture, address and number at different moments, or change only the picture.
 */
export class ScanHistory {
  /** The address by which the document was opened, with those that redirected to it. */
  readonly openedBy: Set<string>;
  first: ShownScan | undefined;
  current: ShownScan | undefined;
  /** The scan that our last turn has brought. */
  turnedTo: ShownScan | undefined;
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
    this.openedBy = new Set(addresses);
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
  alsoOpenedBy(address: string): void {
    this.openedBy.add(address);
    this.first?.addresses.add(address);
    if (!this.touched) this.#here.add(address);
  }

  input(): void {
    this.touched = true;
    if (this.current) this.current.touched = true;
    else this.#loadingAtInput ??= this.#loading;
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

  /** Whether the tab has left the scan that it first showed under this address, and is not back at it. */
  hasPagedFrom(address: string): boolean {
    const { first, current } = this;
    if (!first || !current) return false;
    const isBack = first.addresses.has(address) && first.picture.key === current.picture.key;
    return current.left || !(isBack || current.addresses.has(address));
  }

  /** `pictures` are all the tab's pictures, and `place` is where all that speak of it agree that it stands. */
  sees(choice: Choice, pictures: readonly PagePicture[], place: Place | undefined, now: number): void {
    const { current } = this;
    // The page's counter, which names a book by its length, may come before the viewer's own name for it.
    if (place && [undefined, String(place.count)].includes(this.firstBook)) this.firstBook = place.book;
    this.#loading = choice.kind === 'loading' && choice.picture.key !== '' ? choice.picture.key : undefined;
    const picture = choice.kind === 'scan' ? choice.picture : undefined;
    if (!current) {
      if (picture) this.#begin(picture, place?.position, now);
      return;
    }

    const moved =
      place !== undefined && current.position !== undefined && place.position !== current.position;
    if (picture?.key === current.picture.key) {
      const naming =
        current === this.first && !current.touched && !current.left && now - current.since < NAMING_MS;
      if (moved && !naming) current.left = true;
      else if (current.left) this.#begin(picture, current.position, now);
      // A number that comes only after a click may be that of the next scan.
      else if (place && place.position !== this.#stalePosition && (picture.place || !current.touched))
        current.position = place.position;
    } else if (!picture) {
      if (moved || (current.touched && this.#loading !== undefined && this.#loading !== current.picture.key))
        current.left = true;
    } else if (this.#isProvisional(current, now)) {
      Object.assign(current, { picture, position: place?.position, left: false });
    } else if (!moved && this.#replaces(current, picture, pictures, now)) {
      Object.assign(current, { picture, since: now });
    } else {
      const stale = !picture.place && !moved && (place === undefined || current.position !== undefined);
      this.#begin(picture, stale ? undefined : place?.position, now);
      if (stale) this.#stalePosition = current.position;
    }
  }

  /** Until a page has loaded, its layout shifts and its viewer may pass other images on the way to its own. */
  #isProvisional(current: ShownScan, now: number): boolean {
    const undisturbed = current === this.first && !this.touched && !this.#unclaimed;
    return undisturbed && !this.loaded && now - current.since < LOADING_MS;
  }

  /** The full scan takes the place of its preview, and of a lesser picture that merely loaded sooner. */
  #replaces(
    current: ShownScan,
    picture: PagePicture,
    pictures: readonly PagePicture[],
    now: number,
  ): boolean {
    if (current.touched || current.left || this.#unclaimed) return false;
    const stays = pictures.some(
      ({ key, area }) => key === current.picture.key && area >= current.picture.area * 0.9,
    );
    const overtaken = stays && current === this.first && now - current.since < LOADING_MS;
    return overtaken || isSharperCopy(current.picture, picture);
  }

  #begin(picture: PagePicture, position: number | undefined, now: number): void {
    const skipped =
      !this.current && this.#loadingAtInput !== undefined && this.#loadingAtInput !== picture.key;
    const addresses = new Set(this.#unclaimed && !skipped ? this.#here : []);
    this.#unclaimed = false;
    this.#stalePosition = undefined;
    this.current = { picture, since: now, addresses, position, touched: false, left: false };
    this.first ??= this.current;
  }
}
