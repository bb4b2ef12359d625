import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { bookLink } from '../../../policy/image-link.ts';
import type { BookDraft } from '../../../protocol/research-methods.ts';
import { browser } from '../../platform/browser.ts';
import { useAction } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { FailureNotice, Loading, Notice } from '../base/notice.tsx';
import { Form } from '../waiting/form.tsx';
import { TextField } from './parts.tsx';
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

export function AddBook({ research, tab }: { research: string; tab: string | undefined }): VNode {
  const [draft, setDraft] = useState<BookDraft | undefined>(tab === undefined ? {} : undefined);
  useEffect(() => {
    // The tab may have been closed since.
    if (tab !== undefined) factsInTab(research, Number(tab)).then(setDraft, () => setDraft({}));
  }, [tab]);
  const { run, failure } = useAction();
  if (!draft) return <Loading />;

  const add = (): void =>
    run(async () => goTo('books', (await callHost('research.addBook', { research, draft })).id));
  const field = (name: 'title' | 'url' | 'callNumber' | 'place' | 'years' | 'count' | 'statement'): VNode => (
    <TextField
      name={name}
      label={t(`book.${name}`)}
      required={name === 'title'}
      value={draft[name] ?? ''}
      onInput={(value) => setDraft({ ...draft, [name]: value })}
    />
  );
  return (
    <Form class="card stack narrow add-book" onSend={add}>
      <h2>{t('book.add')}</h2>
      <Notice>{t(tab === undefined ? 'book.byPopup' : 'book.fromTab')}</Notice>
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
          {t('book.add')}
        </button>
        <a class="button" href={hrefOf('books')}>
          {t('cancel')}
        </a>
      </div>
    </Form>
  );
}
