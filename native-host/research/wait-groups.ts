import { parseAddress } from '../../policy/address.ts';
import type { SiteProfile } from '../../policy/site-profile.ts';
import { foldText } from '../../policy/typed-text.ts';
import { profileAt } from '../admission/knowledge.ts';
import { listArchives } from './archives.ts';
import type { Archive } from './archives.ts';
import { listBooks } from './books.ts';
import type { Book } from './books.ts';
import type { Research } from './research.ts';
import { requesterIn } from './sites.ts';
import { onlyBookOf } from './tasks.ts';
import type { Wait } from './waits.ts';

/** The heading under which a wait is shown. */
export interface Heading {
  key: string;
  name: string | null;
  url: string | null;
  profile: SiteProfile | undefined;
}

export interface Placing {
  heading: Heading;
  /** The page to open for the wait, and the profile of its site. */
  url: string | null;
  profile: SiteProfile | undefined;
}

const ELSEWHERE: Heading = { key: '', name: null, url: null, profile: undefined };

/** Sister sites of one institution share this name. */
export function institutionOf(profile: SiteProfile): string {
  return profile.entry?.archive ?? profile.site;
}

/** Finds the archive of each wait of a research. It reads every book and site once, however many wait. */
export class WaitPlacer {
  readonly books: ReadonlyMap<number, Book>;
  readonly #research: Research;
  readonly #archives: ReadonlyMap<number, Archive>;
  readonly #profiles = new Map<string, SiteProfile>();
  /** Waits that name the same archive, address and text lie in the same place. */
  readonly #placings = new Map<string, Placing>();
  #bySite: Map<string, Archive> | undefined;

  constructor(research: Research) {
    this.#research = research;
    this.books = new Map(listBooks(research).map((book) => [book.id, book]));
    this.#archives = new Map(listArchives(research).map((archive) => [archive.id, archive]));
  }

  profileAt(url: string | null): SiteProfile | undefined {
    const address = url === null ? undefined : parseAddress(url);
    if (!address) return undefined;
    const profile = this.#profiles.get(address.host) ?? profileAt(requesterIn(this.#research), address);
    this.#profiles.set(address.host, profile);
    return profile;
  }

  #archiveOf(book: Book | undefined): Archive | undefined {
    return this.#archives.get(book?.archive ?? 0);
  }

  /** By an archive's own address first, then by that of one of its books, then by a sister site. */
  #archiveAt(profile: SiteProfile): Archive | undefined {
    if (!this.#bySite) {
      const known = [
        ...[...this.#archives.values()].map((archive) => ({ archive, at: this.profileAt(archive.url) })),
        ...[...this.books.values()].map((book) => ({
          archive: this.#archiveOf(book),
          at: this.profileAt(book.url),
        })),
      ];
      const entries = known.flatMap(({ archive, at }) =>
        archive && at
          ? [`host ${at.host}`, `site ${at.site}`, `sister ${institutionOf(at)}`].map(
              (key) => [key, archive] as const,
            )
          : [],
      );
      this.#bySite = new Map(entries.reverse());
    }
    const sites = this.#bySite;
    return (
      sites.get(`host ${profile.host}`) ??
      sites.get(`site ${profile.site}`) ??
      sites.get(`sister ${institutionOf(profile)}`)
    );
  }

  #archiveNamedIn(texts: (string | null | undefined)[]): Archive | undefined {
    const text = ` ${foldText(texts.join(' '))} `;
    return [...this.#archives.values()]
      .filter((archive) => foldText(archive.name) !== '' && text.includes(` ${foldText(archive.name)} `))
      .sort((one, other) => other.name.length - one.name.length)[0];
  }

  #heading(name: string, url: string): Heading {
    const profile = this.profileAt(url);
    return { key: `${profile ? institutionOf(profile) : ''} ${foldText(name)}`, name, url, profile };
  }

  place(wait: Wait): Placing {
    // A task that writes to the family does not wait on the archive of the book that it works in.
    const ofTask = (): number | undefined =>
      wait.kind === 'family' || wait.url !== null ? undefined : onlyBookOf(this.#research, wait.task);
    const book = this.books.get(wait.book ?? ofTask() ?? 0);
    const own = wait.url ?? book?.url ?? null;
    const key = JSON.stringify([book?.archive, own, own === null && wait.about]);
    const placing = this.#placings.get(key) ?? this.#place(book, own, wait.about);
    this.#placings.set(key, placing);
    return placing;
  }

  #place(book: Book | undefined, own: string | null, about: string | null): Placing {
    const at = this.profileAt(own);
    const archive =
      this.#archiveOf(book) ??
      (at && this.#archiveAt(at)) ??
      this.#archiveNamedIn([at?.entry?.name, at ? null : about]);

    if (archive) {
      const heading = this.#heading(archive.name, archive.url);
      return { heading, url: own ?? archive.url, profile: at ?? heading.profile };
    }
    if (!at || own === null) return { heading: ELSEWHERE, url: null, profile: undefined };
    const heading = this.#heading(at.entry?.name ?? at.site, `${new URL(own).origin}/`);
    return {
      heading: at.entry ? { ...heading, key: `listed ${institutionOf(at)}` } : heading,
      url: own,
      profile: at,
    };
  }
}
