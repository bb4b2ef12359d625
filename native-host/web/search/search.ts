import { step, tell } from '../../../policy/advice.ts';
import type { Advice } from '../../../policy/advice.ts';
import { parseAddress } from '../../../policy/address.ts';
import type { Tier } from '../../../policy/tier.ts';
import { excerpt } from '../../../policy/words.ts';
import { StromError, usageError } from '../../../protocol/errors.ts';
import { PROVIDER_NAMES, takesLocale } from '../../../protocol/web-settings.ts';
import { profileAt } from '../../admission/knowledge.ts';
import type { Requester } from '../../admission/requester.ts';
import { jsonOf } from '../../platform/json.ts';
import { typedAddress, typedText } from '../../research/input.ts';
import type { Research } from '../../research/research.ts';
import type { Caller } from '../../research/caller.ts';
import { unreachable } from '../../net/failures.ts';
import { refuseIfStopped } from '../../store/stop.ts';
import { htmlText } from '../html-text.ts';
import { httpGet, readUpTo, requireOnline } from '../../net/http-client.ts';
import { MB } from '../../net/receive.ts';
import { findConnection } from '../search-connections.ts';
import type { Connection } from '../search-connections.ts';
import type { Hit, Trouble } from './provider.ts';
import { PROVIDERS } from './providers.ts';

const MAX_QUERY = { characters: 400, words: 50 };
const TIMEOUT_MS = 30_000;

interface SearchResult extends Hit {
  tier: Tier;
  browserOnly: boolean;
  /** Its name in the list of archives. */
  archive: string | null;
}

interface Found {
  query: string;
  connection: string;
  results: SearchResult[];
  /** What the service searched for, where that is not the query. */
  rewritten: string | null;
  note: string | null;
}

function connectionOf(research: Research): Connection {
  const { search, connection: id } = research.web;
  if (!search) {
    const hint = tell`Ask the human: ${step('web.config', { search: 'on' })}`;
    throw new StromError('web-off', 'Web search is switched off for this research.', hint);
  }
  const connection = id === null ? undefined : findConnection(research.machine, id);
  if (connection) return connection;
  const hint = tell`Ask the human: ${step('web.connection.add', {}, { provider: 'brave|staan' })}, then: ${step('web.config', {}, { connection: '<id>' })}`;
  throw id === null
    ? new StromError('no-connection', 'This research has no search connection.', hint)
    : new StromError(
        'connection-gone',
        `This research's search connection "${id}" was deleted, or is on another computer.`,
        hint,
      );
}

function troubleWith({ id, provider }: Connection, trouble: Trouble): StromError {
  const name = PROVIDER_NAMES[provider];
  const words: Record<Trouble, [string, Advice]> = {
    'bad-key': [
      `${name} does not accept the key of the connection "${id}".`,
      tell`Ask the human for a new one: ${step('web.connection.add', { provider, id, replace: true })}`,
    ],
    quota: [
      `The quota of the connection "${id}" at ${name} is used up.`,
      'Ask the human to raise it, or to choose another connection.',
    ],
    'rate-limited': [`${name} has had too many searches in a short time.`, 'Try again in a few seconds.'],
  };
  return new StromError(trouble, ...words[trouble]);
}

async function ask(
  { env, network, machine }: Requester,
  connection: Connection,
  query: string,
  page: number,
): Promise<{ hits: Hit[]; rewritten: string | undefined }> {
  refuseIfStopped(machine.home);
  const provider = PROVIDERS[connection.provider];
  const { url, headers } = provider.request(query, page, connection, connection.key);
  const address = typedAddress(url);
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  // No redirect is followed: the key goes to the service alone.
  const reply = await httpGet(address, {
    env,
    network,
    signal,
    internal: false,
    headers: { ...headers, accept: 'application/json' },
  });
  const bytes = await readUpTo(reply, 5 * MB).catch((error: unknown) => {
    throw unreachable(address.host, error, signal);
  });
  const answer = jsonOf(bytes.toString());
  const hits = reply.status === 200 ? provider.hits(answer) : undefined;
  if (hits) return { hits, rewritten: provider.rewritten(answer) };
  const trouble = provider.trouble(reply.status, answer);
  if (trouble) throw troubleWith(connection, trouble);
  // Its own words are not passed on, since they may repeat the key.
  const hint = [400, 422].includes(reply.status)
    ? `It may not take this query, or ${connection.language}-${connection.region} as language and region.`
    : 'Try again later.';
  throw new StromError(
    'search-failed',
    `${PROVIDER_NAMES[connection.provider]} answered with status ${reply.status} and no results.`,
    hint,
  );
}

function marked(requester: Requester, hit: Hit): SearchResult[] {
  const address = parseAddress(hit.url);
  if (!address) return [];
  const { tier, browserOnly, entry } = profileAt(requester, address);
  const plain = (html: string): string => htmlText(excerpt(html, 2000), address.href).text;
  const url = address.href + address.fragment;
  return [
    {
      title: plain(hit.title),
      url,
      snippet: plain(hit.snippet),
      tier,
      browserOnly,
      archive: entry?.name ?? null,
    },
  ];
}

/** One page of results. The allow-list does not filter them, and no site among them is contacted. */
export async function searchWeb(caller: Caller, typed: string, page = 1): Promise<Found> {
  const research = caller.research();
  const requester = caller.requester();
  const query = typedText(typed, 'query').replace(/\s+/g, ' ');
  if (query.length > MAX_QUERY.characters || query.split(' ').length > MAX_QUERY.words)
    throw usageError(
      `A query has at most ${MAX_QUERY.characters} characters and ${MAX_QUERY.words} words.`,
      'Shorten it.',
    );
  const connection = connectionOf(research);
  const name = PROVIDER_NAMES[connection.provider];
  const { id, provider, language, region } = connection;
  // An earlier version stored any two letters.
  if (!takesLocale(provider, `${language}-${region}`)) {
    throw new StromError(
      'search-failed',
      `${name} does not search in ${language}-${region}, which the connection "${id}" is set to.`,
      tell`Ask the human to choose another, such as: ${step('web.connection.add', { provider, id, replace: true, language: 'en', region: 'us' })}`,
    );
  }
  const { pages } = PROVIDERS[provider];
  if (!Number.isInteger(page) || page < 1 || page > pages)
    throw usageError(`${name} gives pages 1 to ${pages}.`, 'For other results, change the query.');
  requireOnline(requester.env);
  if (research.web.askSearch)
    await caller.confirm([{ topic: 'search', subject: research.name, value: query }]);

  const answer = await ask(requester, connection, query, page);
  const results = answer.hits.flatMap((hit) => marked(requester, hit));
  const other = excerpt(answer.rewritten?.trim().normalize() ?? '', MAX_QUERY.characters);
  const rewritten = other === '' || other.toLowerCase() === query.toLowerCase() ? null : other;
  const notes = [
    rewritten &&
      `${name} searched for "${rewritten}" instead, so this says nothing of your spelling. Try the name in double quotes.`,
    results.length === 0 && `${name} has no results for this. Try fewer words, or another spelling.`,
  ];
  return {
    query,
    connection: id,
    results,
    rewritten,
    note: notes.find((note) => typeof note === 'string') ?? null,
  };
}
