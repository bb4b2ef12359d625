import { entriesCovering, termsOf } from '../../../policy/archive-list.ts';
import { opensAsTerms } from '../../../policy/own-entry.ts';
import type { Change } from '../../../protocol/consent.ts';
import { refreshBrowsers } from '../../net/browser-link.ts';
import { profileAt } from '../../admission/knowledge.ts';
import { addArchive, archiveJson, changeArchive } from '../../research/archives.ts';
import type { Archive } from '../../research/archives.ts';
import { typedAddress } from '../../research/input.ts';
import { archiveListOf } from '../../store/archive-list.ts';
import { vouch } from '../../store/tier-notes.ts';
import type { Context } from './context.ts';
import type { Output } from './output.ts';
import { tierWords } from './site-lines.ts';

function pageOpenedBy(context: Context, { automation, termsUrl }: Omit<Archive, 'id'>): Change[] {
  if (automation === null || termsUrl === null) return [];
  const page = typedAddress(termsUrl);
  const { tier, termsPages } = profileAt(context.requester(), page);
  const termsAreListed =
    entriesCovering(archiveListOf(context.machine), page.host).flatMap(termsOf).length > 0;
  if (!opensAsTerms(tier, automation) || termsAreListed || termsPages.includes(termsUrl)) return [];
  return [{ topic: 'setting', subject: `terms page of ${page.host}`, value: termsUrl }];
}

/** Stores the record of an archive. Where it `saysAllowed`, that counts only on the human's word. */
export async function storeArchiveRecord(
  context: Context,
  draft: Omit<Archive, 'id'> & { id?: number },
  saysAllowed: boolean,
): Promise<Output> {
  const { machine } = context;
  const research = context.research();
  const address = typedAddress(draft.url);
  const unlisted = entriesCovering(archiveListOf(machine), address.host).length === 0;
  const vouches = saysAllowed && unlisted && context.presence === 'human';
  const changes = pageOpenedBy(context, draft);
  if (vouches) changes.push({ topic: 'vouch', subject: address.host, value: 'allowed' });
  if (changes.length > 0) await context.confirm(changes);

  const archive = archiveJson(
    draft.id === undefined
      ? addArchive(research, draft)
      : changeArchive(research, { ...draft, id: draft.id }),
  );
  if (vouches) vouch(machine, address.host);
  await refreshBrowsers(machine);

  const { tier, browserOnly } = profileAt(context.requester(), address);
  const lines = [`${archive.id} ${archive.name}: ${tierWords({ tier, browserOnly })}`];
  if (saysAllowed && tier !== 'allowed') {
    lines.push(
      unlisted && !vouches
        ? `"allowed" is noted, but counts only when the human types: strom repo set ${archive.id} --automation allowed`
        : `"allowed" is noted, but a stricter source holds. See: strom archives ${address.host}`,
    );
  }
  return { json: { ...archive, tier, browserOnly }, lines };
}
