import type { VNode } from 'preact';
import { useContext, useEffect, useId, useState } from 'preact/hooks';
import { excerpt } from '../../../policy/words.ts';
import type { Problem, Proposal } from '../../../protocol/waiting-methods.ts';
import { problemText } from '../../../protocol/waiting-words.ts';
import { Field } from '../base/controls.tsx';
import { useAction, useHost } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { Icon } from '../base/icon.tsx';
import { language } from '../base/language.ts';
import { Notice } from '../base/notice.tsx';
import { dequeue } from './download-queue.ts';
import type { Download } from './download-queue.ts';
import { numbersOf } from './drafts.ts';
import { Form } from './form.tsx';
import { OfferNumber } from './offer-number.tsx';
import { outcomeOf, TellOutcome } from './outcome.tsx';
import { Picture } from './picture.tsx';
import { ReplaceChoice } from './replace-choice.tsx';
import { t } from './texts.ts';
import { useDownloads } from './use-downloads.ts';
import { refOf, WaitFailure } from './wait.tsx';

const keyOf = ({ research, wait }: Proposal): string => `${wait} ${research}`;

/** The task to begin with. There is none where the human has to say which book it is. */
function likeliest(proposals: Proposal[]): Proposal | undefined {
  const [first] = proposals;
  const isOneBook = proposals.every(
    ({ research, recordset }) => research === first?.research && recordset === first.recordset,
  );
  return first?.ofBook && isOneBook ? first : undefined;
}

function Offer({ download, behind }: { download: Download; behind: number }): VNode | null {
  const id = useId();
  const { path, facts } = download;
  const { value: proposals } = useHost('waiting.download.propose', facts, ['waiting']);
  const picture = useHost('waiting.download.picture', { path });
  const [chosen, setChosen] = useState<string>();
  const [typed, setTyped] = useState<string>();
  const [problem, setProblem] = useState<Problem>();
  const [replace, setReplace] = useState(false);
  const { run, busy, failure } = useAction();
  const tell = useContext(TellOutcome);
  const close = (): Promise<void> => dequeue(download.id);
  useEffect(() => {
    if (proposals?.length === 0) void close();
  }, [proposals]);
  if (!proposals?.length) return null;
  const proposal = proposals.find((each) => keyOf(each) === chosen) ?? likeliest(proposals);
  const numbers = typed ?? proposal?.number ?? '';
  // The next offer comes up in this place, and a second click must not file it unseen.
  const isSeen = picture.value !== undefined || picture.failure !== undefined;

  async function file(target: Proposal): Promise<void> {
    // An address is cited as that of the image, which it is only under the number that it names.
    const url = target.clues.find((clue) => clue.number === numbers)?.url ?? target.pageUrl;
    const filed = await callHost('waiting.download.file', {
      ...refOf(target),
      files: [{ path, name: facts.name, numbers }],
      replace,
      url,
      // The last of the addresses that are not the referrer's is where the file lay.
      downloadedFrom: facts.from.findLast((address) => address !== facts.referrer),
      referrer: facts.referrer,
    });
    setProblem(filed.refused[0]);
    if (filed.taken.length === 0) return;
    tell(outcomeOf(filed, { research: target.research, recordset: target.recordset }));
    await close();
  }
  function retype(next: string | undefined): void {
    setTyped(next);
    setProblem(undefined);
    setReplace(false);
  }

  return (
    <Form class="card offer stack" aria-labelledby={id} onSend={() => proposal && run(() => file(proposal))}>
      <div class="stack tight">
        <h2 id={id} class="with-icon">
          <Icon name="download" />
          {t('offer.title')}
        </h2>
        <div class="row spread">
          <code>{facts.name}</code>
          {behind > 0 && <small>{t('offer.behind', { count: behind })}</small>}
        </div>
      </div>
      <Picture query={picture} alt={t('offer.alt')} />
      {proposals.length === 1 && proposal?.ofBook ? (
        <p>{`${proposal.task} · ${proposal.book}`}</p>
      ) : (
        <Field label={t('offer.task')} hint={likeliest(proposals) ? undefined : t('offer.whichBook')}>
          <select
            value={proposal ? keyOf(proposal) : ''}
            onChange={(event) => {
              setChosen(event.currentTarget.value);
              retype(undefined);
            }}
          >
            {!proposal && <option value="">{t('offer.choose')}</option>}
            {proposals.map((each) => (
              <option
                key={keyOf(each)}
                value={keyOf(each)}
              >{`${each.task} · ${excerpt(each.book, 50)} · ${excerpt(each.what, 50)}`}</option>
            ))}
          </select>
        </Field>
      )}
      {proposal && <OfferNumber proposal={proposal} typed={numbers} onType={retype} />}
      {problem && <Notice tone="bad">{problemText(problem, language)}</Notice>}
      {problem?.code === 'number-taken' && <ReplaceChoice checked={replace} onChange={setReplace} />}
      <WaitFailure failure={failure} />
      <div class="row end">
        <button type="button" onClick={() => void close()}>
          {t('offer.dismiss')}
        </button>
        <button
          type="submit"
          class="primary"
          disabled={busy || !isSeen || !proposal || numbersOf({ numbers }).length === 0}
        >
          {busy ? t('add.checking') : t('offer.file', { number: numbers || '…' })}
        </button>
      </div>
    </Form>
  );
}

/** One offer at a time, the oldest first. */
export function DownloadOffers({ sites }: { sites: readonly string[] }): VNode | null {
  const [first, ...behind] = useDownloads(sites);
  return first ? <Offer key={first.id} download={first} behind={behind.length} /> : null;
}
