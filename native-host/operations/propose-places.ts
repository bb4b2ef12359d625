import { parseAddress } from '../../policy/address.ts';
import { imageOnPage, namesAnImage } from '../../policy/image-link.ts';
import { WAITING_METHODS } from '../../protocol/waiting-methods.ts';
import type { Proposal, WaitingTask } from '../../protocol/waiting-methods.ts';
import { profileAt } from '../admission/knowledge.ts';
import { visitResearches } from '../research/visits.ts';
import { institutionOf } from '../research/wait-groups.ts';
import { operation } from './operation.ts';
import { waitingIn } from './waiting-tasks.ts';

const MOST_PROPOSALS = 20;

/** Whether the page is the book's own, or one under it. `/book/12` is not under `/book/1`. */
function isPageOf(bookUrl: string, pageUrl: string): boolean {
  return pageUrl.startsWith(bookUrl) && (/\W$/.test(bookUrl) || !/^\w/.test(pageUrl.slice(bookUrl.length)));
}

function proposalFor(waiting: WaitingTask, pageUrl: string): { proposal: Proposal; rank: number }[] {
  const { research, task, wait, what, book, missing } = waiting;
  if (!book) return [];
  const shown = book.url === null ? undefined : imageOnPage(book.url, pageUrl, book.offset);
  // The address names an image of another book, which must not be offered a place in this one.
  if (shown === undefined && namesAnImage(pageUrl) && book.url !== null) return [];
  const number = shown ?? missing[0] ?? '';
  const rank =
    shown !== undefined ? (missing.includes(shown) ? 0 : 1) : book.url && isPageOf(book.url, pageUrl) ? 2 : 3;
  const target = { research, task, wait, what, recordset: book.id, book: book.title };
  return [
    {
      proposal: { ...target, number, fromAddress: shown !== undefined, pageUrl: pageUrl || undefined },
      rank,
    },
  ];
}

/** Where a download of the human's may belong. Nothing of what is asked here is stored. */
export default operation({
  name: 'wait.propose',
  input: WAITING_METHODS['waiting.download.propose'].params,
  async run(caller, { from, pageUrl }) {
    const requester = caller.requester();
    const institutionsAt = (urls: string[]): string[] =>
      urls
        .flatMap((url) => parseAddress(url.replace(/^blob:/, '')) ?? [])
        .map((address) => institutionOf(profileAt(requester, address)));
    const senders = institutionsAt(from);
    const [ofPage] = institutionsAt([pageUrl]);
    // A picture that a page made itself has no address. One from elsewhere says nothing of the tab in front.
    const sameAsTab = ofPage !== undefined && (senders.length === 0 || senders.includes(ofPage));
    const sources = sameAsTab ? [ofPage, ...senders] : senders;

    const { results } = await visitResearches(requester.machine, waitingIn);
    return results
      .flat()
      .filter(({ profile, heading }) =>
        [profile, heading.profile].some((each) => each && sources.includes(institutionOf(each))),
      )
      .flatMap(({ task }) => proposalFor(task, sameAsTab ? pageUrl : ''))
      .sort((one, other) => one.rank - other.rank)
      .slice(0, MOST_PROPOSALS)
      .map(({ proposal }) => proposal);
  },
});
