import type { ConnectionView } from '../../../protocol/web-settings.ts';

export interface Hit {
  title: string;
  url: string;
  snippet: string;
}

type Locale = Pick<ConnectionView, 'language' | 'region'>;

/** Why a service gave no results, where its answer says so. */
export type Trouble = 'bad-key' | 'quota' | 'rate-limited';

/** One search service. */
export interface Provider {
  /** How many pages of results it gives. */
  pages: number;
  request(
    query: string,
    page: number,
    locale: Locale,
    key: string,
  ): { url: string; headers: Record<string, string> };
  /** Undefined for an answer of another shape. */
  hits(answer: unknown): Hit[] | undefined;
  /** What it searched for, if it says that it has changed the query. */
  rewritten(answer: unknown): string | undefined;
  trouble(status: number, answer: unknown): Trouble | undefined;
}
