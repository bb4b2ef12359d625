import type { VNode } from 'preact';
import { useContext, useId, useState } from 'preact/hooks';
import type { UnconfirmedBook } from '../../../protocol/waiting-methods.ts';
import { ExternalLink } from '../base/controls.tsx';
import { useAction, useHost } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { Icon } from '../base/icon.tsx';
import { FailureNotice } from '../base/notice.tsx';
import { TellOutcome } from './outcome.tsx';
import { Picture } from './picture.tsx';
import { t } from './texts.ts';

/** Each picture costs the host a process, so only so many books are open at first. */
const OPEN_AT_FIRST = 2;

type Image = UnconfirmedBook['images'][number];

const keyOf = ({ number, region, sha256 }: Image): string => [number, region, sha256].join(' ');

const nameOf = ({ number, region }: Image): string =>
  region === null ? number : t('confirm.part', { number });

function Question({ book: { research, recordset }, image }: { book: UnconfirmedBook; image: Image }): VNode {
  const { number, region, sha256, url } = image;
  const picture = { research, recordset, number, region, sha256 };
  const query = useHost('waiting.picture', picture);
  const { run, busy, failure } = useAction();
  const tell = useContext(TellOutcome);
  const answer = (verb: 'confirm' | 'reject'): void =>
    run(async () => {
      await callHost(`waiting.${verb}`, picture);
      tell({ text: t(`${verb}.done`, { number: nameOf(image) }) });
    });
  // The next picture comes up in this place, and a second click must not answer for it unseen.
  const waits = busy || (query.value === undefined && !query.failure);

  return (
    <div class="stack">
      <Picture query={query} alt={t('confirm.alt', { number })} />
      <p>
        <strong>{t(region === null ? 'confirm.ask' : 'confirm.askPart', { number })}</strong>{' '}
        {t(image.byOrder ? 'confirm.byOrder' : 'confirm.byClaim')}{' '}
        {url !== null && <ExternalLink href={url}>{t('confirm.compare')}</ExternalLink>}
      </p>
      <FailureNotice failure={failure} />
      <div class="row end">
        <button type="button" disabled={waits} onClick={() => answer('reject')}>
          {t('reject')}
        </button>
        <button
          type="button"
          class="primary"
          disabled={waits || !query.value}
          onClick={() => answer('confirm')}
        >
          {t('confirm', { number })}
        </button>
      </div>
    </div>
  );
}

function BookCard({
  book,
  nameResearch,
  opens,
}: {
  book: UnconfirmedBook;
  nameResearch: boolean;
  opens: boolean;
}): VNode {
  const id = useId();
  const [chosen, setChosen] = useState<string>();
  const image =
    book.images.find((each) => keyOf(each) === chosen) ??
    (opens || chosen !== undefined ? book.images[0] : undefined);
  return (
    <article class="card stack" aria-labelledby={id}>
      <div class="stack tight">
        <small>
          {[book.recordset, nameResearch && book.researchName, t('confirm.count', { count: book.count })]
            .filter(Boolean)
            .join(' · ')}
        </small>
        <h3 id={id}>{book.title}</h3>
      </div>
      {(book.images.length > 1 || !image) && (
        <ul class="images" aria-label={t('unconfirmed')}>
          {book.images.map((each) => (
            <li key={keyOf(each)}>
              <button
                type="button"
                class="image doubtful small"
                aria-pressed={each === image}
                onClick={() => setChosen(keyOf(each))}
              >
                {nameOf(each)}
              </button>
            </li>
          ))}
        </ul>
      )}
      {image && <Question key={keyOf(image)} book={book} image={image} />}
    </article>
  );
}

/** The images whose numbers only the human can confirm, by book. */
export function Unconfirmed({ books }: { books: UnconfirmedBook[] }): VNode | null {
  const id = useId();
  const nameResearch = new Set(books.map(({ research }) => research)).size > 1;
  if (books.length === 0) return null;
  return (
    <section class="archive unconfirmed stack" aria-labelledby={id}>
      <div class="stack tight">
        <h2 id={id} class="with-icon">
          <Icon name="question" />
          {t('confirm.title')}
        </h2>
        <p class="muted">{t('confirm.why')}</p>
      </div>
      {books.map((book, index) => (
        <BookCard
          key={`${book.research} ${book.recordset}`}
          book={book}
          nameResearch={nameResearch}
          opens={index < OPEN_AT_FIRST}
        />
      ))}
    </section>
  );
}
