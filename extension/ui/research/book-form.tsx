import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { bookLink } from '../../../policy/image-link.ts';
import type { Failure } from '../../../protocol/errors.ts';
import type { BookDraft } from '../../../protocol/research-methods.ts';
import { browser } from '../../platform/browser.ts';
import { useAction, useHost } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { FailureNotice, Loading, Notice } from '../base/notice.tsx';
import { Form } from '../waiting/form.tsx';
import { useMending } from '../waiting/mend-outcome.tsx';
import { Answered, TextField } from './parts.tsx';
import { goTo, hrefOf } from './route.ts';
import { t } from './texts.ts';

const MOST_HTML = 5_000_000;

/** The page as the human has it open, so that an archive which is closed to programs is asked nothing. */
async function factsInTab(research: string, tabId: number): Promise<BookDraft> {
  const { url = '', title = '' } = await browser.tabs.get(tabId);
  const known = { title, url: bookLink(url) ?? url };
  try {
    const [read] = await browser.scripting.executeScript({
      target: { tabId },
      func: () => document.documentElement.outerHTML,
    });
    const facts = await callHost('research.bookFacts', {
      research,
      url,
      html: (read?.result ?? '').slice(0, MOST_HTML),
    });
    return { ...facts, title: facts.title || title, url: known.url };
  } catch {
    // Chrome lets nobody read a PDF or an error page.
    return known;
  }
}

interface BookFormProps {
  title: string;
  action: string;
  first: BookDraft;
  note?: string;
  /** Where Cancel leads. */
  back: string;
  failure: Failure | undefined;
  onSend: (changed: BookDraft) => void;
}

function BookForm({ title, action, first, note, back, failure, onSend }: BookFormProps): VNode {
  const [changed, setChanged] = useState<BookDraft>({});
  const field = (name: 'title' | 'url' | 'callNumber' | 'place' | 'years' | 'count' | 'statement'): VNode => (
    <TextField
      name={name}
      label={t(`book.${name}`)}
      required={name === 'title'}
      value={changed[name] ?? first[name] ?? ''}
      onInput={(value) => setChanged({ ...changed, [name]: value })}
    />
  );
  return (
    <Form class="card stack narrow add-book" onSend={() => onSend(changed)}>
      <h2>{title}</h2>
      {note && <Notice>{note}</Notice>}
      {field('title')}
      {field('url')}
      <div class="pairs">
        {field('callNumber')}
        {field('place')}
        {field('years')}
        {field('count')}
      </div>
      {field('statement')}
      <FailureNotice failure={failure} />
      <div class="row">
        <button type="submit" class="primary">
          {action}
        </button>
        <a class="button" href={back}>
          {t('cancel')}
        </a>
      </div>
    </Form>
  );
}

export function AddBook({ research, tab }: { research: string; tab: string | undefined }): VNode {
  const [first, setFirst] = useState<BookDraft | undefined>(tab === undefined ? {} : undefined);
  useEffect(() => {
    // The tab may have been closed since.
    if (tab !== undefined) factsInTab(research, Number(tab)).then(setFirst, () => setFirst({}));
  }, [tab]);
  const { run, failure } = useAction();
  if (!first) return <Loading />;
  function add(changed: BookDraft): void {
    // The list that was found belongs to the address that it was found at.
    const draft = { ...first, ...(changed.url !== undefined && { imageList: '' }), ...changed };
    run(async () => goTo('books', (await callHost('research.addBook', { research, draft })).id));
  }
  const note = t(first.url === undefined ? 'book.byPopup' : 'book.fromTab');
  return (
    <BookForm
      title={t('book.add')}
      action={t('book.add')}
      back={hrefOf('books')}
      onSend={add}
      {...{ first, note, failure }}
    />
  );
}

export function EditBook({ research, id }: { research: string; id: string }): VNode {
  const { mend, failure } = useMending(research);
  const save = (fields: BookDraft): void =>
    mend(t('done.correct', { title: id }), () =>
      callHost('mending.edit', { research, kind: 'book', id, fields }).then(
        (mended) => (goTo('books', id), mended),
      ),
    );
  return (
    <Answered query={useHost('research.book', { research, recordset: id })}>
      {({ draft }) => (
        <BookForm
          title={t('book.edit')}
          action={t('save')}
          first={draft}
          back={hrefOf('books', id)}
          failure={failure}
          onSend={save}
        />
      )}
    </Answered>
  );
}
