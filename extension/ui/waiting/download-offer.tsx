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
import { numbersOf } from './drafts.ts';
import { Form } from './form.tsx';
import { outcomeOf, TellOutcome } from './outcome.tsx';
import { ReplaceChoice } from './replace-choice.tsx';
import { t } from './texts.ts';
import { useDownloads } from './use-downloads.ts';
import type { Download } from './use-downloads.ts';
import { refOf, WaitFailure } from './wait.tsx';

const keyOf = ({ research, wait }: Proposal): string => `${wait} ${research}`;

function Offer({ download, onClose }: { download: Download; onClose: () => void }): VNode | null {
  const id = useId();
  const { path, name, from, pageUrl } = download;
  // Asked anew for each offer, since filing the one before has moved the next missing number.
  const { value: proposals } = useHost('waiting.download.propose', { from, pageUrl }, ['waiting']);
  const [chosen, setChosen] = useState<string>();
  const [typed, setTyped] = useState<string>();
  const [problem, setProblem] = useState<Problem>();
  const [replace, setReplace] = useState(false);
  const { run, busy, failure } = useAction();
  const tell = useContext(TellOutcome);
  const proposal = proposals?.find((each) => keyOf(each) === chosen) ?? proposals?.[0];
  useEffect(() => {
    if (proposals?.length === 0) onClose();
  }, [proposals]);
  if (!proposals || !proposal) return null;
  const numbers = typed ?? proposal.number;

  async function file(target: Proposal): Promise<void> {
    // The address is cited as that of the image, which it is only under the number that it names.
    const url = target.fromAddress && numbers !== target.number ? undefined : target.pageUrl;
    const filed = await callHost('waiting.download.file', {
      ...refOf(target),
      files: [{ path, name, numbers }],
      replace,
      url,
    });
    setProblem(filed.refused[0]);
    if (filed.taken.length === 0) return;
    tell(outcomeOf(filed, { research: target.research, recordset: target.recordset }));
    onClose();
  }
  function retype(next: string | undefined): void {
    setTyped(next);
    setProblem(undefined);
    setReplace(false);
  }

  return (
    <Form class="card offer stack" aria-labelledby={id} onSend={() => run(() => file(proposal))}>
      <div class="stack tight">
        <h2 id={id} class="with-icon">
          <Icon name="download" />
          {t('offer.title')}
        </h2>
        <code>{name}</code>
      </div>
      {proposals.length === 1 ? (
        <p>{`${proposal.task} · ${proposal.book}`}</p>
      ) : (
        <Field label={t('offer.task')}>
          <select
            value={keyOf(proposal)}
            onChange={(event) => {
              setChosen(event.currentTarget.value);
              retype(undefined);
            }}
          >
            {proposals.map((each) => (
              <option
                key={keyOf(each)}
                value={keyOf(each)}
              >{`${each.task} · ${excerpt(each.book, 50)} · ${excerpt(each.what, 50)}`}</option>
            ))}
          </select>
        </Field>
      )}
      <Field
        label={t('offer.number')}
        hint={
          proposal.number === ''
            ? t('add.needsNumber')
            : t(proposal.fromAddress ? 'offer.fromAddress' : 'offer.nextMissing')
        }
      >
        <input value={numbers} onInput={(event) => retype(event.currentTarget.value)} />
      </Field>
      {problem && <Notice tone="bad">{problemText(problem, language)}</Notice>}
      {problem?.code === 'number-taken' && <ReplaceChoice checked={replace} onChange={setReplace} />}
      <WaitFailure failure={failure} />
      <div class="row end">
        <button type="button" onClick={onClose}>
          {t('offer.dismiss')}
        </button>
        <button type="submit" class="primary" disabled={busy || numbersOf({ numbers }).length === 0}>
          {busy ? t('add.checking') : t('offer.file', { number: numbers || '…' })}
        </button>
      </div>
    </Form>
  );
}

/** One offer at a time, so that several downloads take the missing numbers in their order. */
export function DownloadOffers({ sites }: { sites: readonly string[] }): VNode | null {
  const [[first], dismiss] = useDownloads(sites);
  return first ? <Offer key={first.id} download={first} onClose={() => dismiss(first.id)} /> : null;
}
