import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { formatNumbers, imageNumber } from '../../../policy/image-number.ts';
import { useHost } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { FailureNotice, Loading, Notice } from '../base/notice.tsx';
import { SavedChips } from './chips.tsx';
import type { BookRef } from './chips.tsx';
import { useMending } from './mend-outcome.tsx';
import { readable, t } from './mend-texts.ts';
import { Picture } from './picture.tsx';

const ALL_SHOWN = 12;

function AsidePicture({
  isTaken,
  ...picture
}: BookRef & { number: string; sha256: string; isTaken: boolean }): VNode {
  const { research, recordset, number } = picture;
  const query = useHost('mending.asidePicture', picture);
  const { mend, failure } = useMending(research);
  const restore = (): void =>
    mend(t('done.restore', { from: readable(`${recordset}:${number}`) }), () =>
      callHost('mending.restore', picture),
    );
  return (
    <div class="stack">
      <Picture query={query} alt={t('image.alt', { number })} />
      <FailureNotice failure={failure} />
      <div class="row">
        <button type="button" onClick={restore}>
          {t('aside.restore', { number })}
        </button>
        {isTaken && <small>{t('aside.taken')}</small>}
      </div>
    </div>
  );
}

/** A book's scans, those that were set aside too. */
export function BookScans(book: BookRef): VNode {
  const { value, failure } = useHost('mending.book', book, ['waiting']);
  const [typed, setTyped] = useState('');
  const [chosen, setChosen] = useState<string>();
  const first = parseInt(imageNumber(typed) ?? '0', 10);
  const numbers = useMemo(
    () => value?.numbers.filter((number) => parseInt(number, 10) >= first) ?? [],
    [value, first],
  );
  if (!value) return failure ? <FailureNotice failure={failure} /> : <Loading />;
  const { unconfirmed, faulty, aside, searched, savedOnly } = value;
  const keyOf = ({ number, sha256 }: (typeof aside)[number]): string => `${number} ${sha256}`;
  const shown = aside.find((picture) => keyOf(picture) === chosen);

  return (
    <div class="stack">
      {searched !== '' && <small>{t('coverage.searched', { numbers: searched })}</small>}
      {savedOnly !== '' && <small>{t('coverage.savedOnly', { numbers: savedOnly })}</small>}
      {faulty.length > 0 && <Notice tone="caution">{t('faulty', { numbers: formatNumbers(faulty) })}</Notice>}
      {value.numbers.length > ALL_SHOWN && (
        <input
          type="search"
          aria-label={t('fromImage')}
          placeholder={t('fromImage')}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      )}
      {numbers.length > 0 ? (
        <SavedChips {...book} numbers={numbers} unconfirmed={unconfirmed} mends />
      ) : (
        <p class="muted">{t('noScans')}</p>
      )}
      {aside.length > 0 && (
        <ul class="images" aria-label={t('aside')}>
          <li class="muted">{t('aside')}</li>
          {aside.map((picture, index) => (
            <li key={index}>
              <button
                type="button"
                class="image doubtful small"
                aria-pressed={picture === shown}
                onClick={() => setChosen(picture === shown ? undefined : keyOf(picture))}
              >
                {picture.number}
              </button>
            </li>
          ))}
        </ul>
      )}
      {shown && (
        <AsidePicture key={chosen} {...book} {...shown} isTaken={value.numbers.includes(shown.number)} />
      )}
    </div>
  );
}
