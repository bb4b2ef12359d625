import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { imageNumber } from '../../../policy/image-number.ts';
import type { Mended, MENDING_METHODS } from '../../../protocol/mending-methods.ts';
import type { Result } from '../../../protocol/rpc.ts';
import { Field } from '../base/controls.tsx';
import { useHost } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { FailureNotice, Notice } from '../base/notice.tsx';
import { Form } from './form.tsx';
import { useMending } from './mend-outcome.tsx';
import { readable, t } from './mend-texts.ts';
import { Picture } from './picture.tsx';

interface Place {
  research: string;
  recordset: string;
  number: string;
}

type Filed = NonNullable<Result<typeof MENDING_METHODS, 'mending.image'>>;

function FiledPicture(picture: Place & { sha256: string }): VNode {
  const query = useHost('waiting.picture', { ...picture, region: null });
  return <Picture query={query} alt={t('image.alt', { number: picture.number })} />;
}

interface Wishes {
  /** Where the picture is shown already. */
  withoutPicture?: boolean | undefined;
  /** After a move, with the picture's new place. */
  onDone: (to?: Omit<Place, 'research'>) => void;
}

function Choices({ place, filed, withoutPicture, onDone }: Wishes & { place: Place; filed: Filed }): VNode {
  const { research, recordset, number } = place;
  const picture = { ...place, sha256: filed.sha256 };
  const [book, setBook] = useState(recordset);
  const [typed, setTyped] = useState(number);
  const [tried, setTried] = useState<string>();
  const { mend, failure } = useMending(research);
  const [from, to] = [`${recordset}:${number}`, `${book}:${imageNumber(typed) ?? ''}`];
  const names = { from: readable(from), to: readable(to) };
  const isTaken = failure?.code === 'number-taken' && tried === to;
  const isPastTheEnd = failure?.code === 'not-in-book';

  const step = (text: string, work: () => Promise<Mended>, goal?: Omit<Place, 'research'>): void =>
    mend(text, () => work().then((mended) => (onDone(goal), mended)));
  function move(swap: boolean): void {
    setTried(to);
    step(
      t(swap ? 'done.swap' : 'done.move', names),
      () => callHost('mending.move', { ...picture, to, swap }),
      { recordset: book, number: imageNumber(typed) ?? '' },
    );
  }
  const withdraw = (): void => step(t('done.withdraw', names), () => callHost('mending.withdraw', picture));
  const confirm = (): void => step(t('done.confirm', names), () => callHost('mending.confirm', picture));

  return (
    <Form class="stack mend-image" onSend={() => move(false)}>
      {filed.fault ? (
        <Notice tone="caution">{t(`fault.${filed.fault}`)}</Notice>
      ) : (
        <>
          {!withoutPicture && <FiledPicture {...picture} />}
          <div class="row fields">
            <Field label={t('image.number')}>
              <input
                value={typed}
                size={6}
                aria-invalid={imageNumber(typed) === undefined}
                onInput={(event) => setTyped(event.currentTarget.value)}
              />
            </Field>
            {filed.books.length > 1 && (
              <Field label={t('image.book')}>
                <select value={book} onChange={(event) => setBook(event.currentTarget.value)}>
                  {filed.books.map(({ id, title }) => (
                    <option key={id} value={id}>{`${id} ${title}`}</option>
                  ))}
                </select>
              </Field>
            )}
            <button type="submit" class="primary" disabled={imageNumber(typed) === undefined || from === to}>
              {t('image.move')}
            </button>
          </div>
        </>
      )}
      {isTaken ? (
        <Notice tone="caution">
          <p>{t('image.taken', names)}</p>
          <div class="row">
            <button type="button" onClick={() => move(true)}>
              {t('image.swap')}
            </button>
          </div>
        </Notice>
      ) : (
        failure?.code !== 'number-taken' && (
          <FailureNotice failure={failure} words={isPastTheEnd ? t('image.pastTheEnd') : undefined} />
        )
      )}
      <div class="row">
        {filed.confirmed === false && !filed.fault && (
          <button type="button" onClick={confirm}>
            {t('image.confirm', { number })}
          </button>
        )}
        <button type="button" onClick={withdraw}>
          {t('image.withdraw')}
        </button>
        <small>{t('image.kept')}</small>
      </div>
    </Form>
  );
}

/** A filed picture, and the ways to put it right. */
export function MendImage({ onDone, withoutPicture, ...place }: Place & Wishes): VNode {
  const { value, failure } = useHost('mending.image', place, ['waiting']);
  return value ? (
    <Choices key={value.sha256} filed={value} {...{ place, withoutPicture, onDone }} />
  ) : (
    <FailureNotice failure={failure} />
  );
}
