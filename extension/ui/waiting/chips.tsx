import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { pageOfImage } from '../../../policy/image-link.ts';
import { formatNumbers } from '../../../policy/image-number.ts';
import { THUMBNAILS_AT_ONCE } from '../../../protocol/waiting-methods.ts';
import type { WaitingTask } from '../../../protocol/waiting-methods.ts';
import { Copyable } from '../base/controls.tsx';
import { useHost } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { Icon } from '../base/icon.tsx';
import { formatNumber, language } from '../base/language.ts';
import { FailureNotice } from '../base/notice.tsx';
import { MendImage } from './mend-image.tsx';
import { t as mendText } from './mend-texts.ts';
import { t } from './texts.ts';

const CHIPS_AT_FIRST = 12;
const CHIPS_MORE = 120;

export interface BookRef {
  research: string;
  recordset: string;
}

/** The first chips, and the one that shows more. */
function useShown(numbers: string[]): [string[], VNode | false] {
  const [count, setCount] = useState(CHIPS_AT_FIRST);
  const more = numbers.length > count && (
    <li>
      <button type="button" class="quiet small" onClick={() => setCount(count + CHIPS_MORE)}>
        {t('showMore', { count: formatNumber(numbers.length - count) })}
      </button>
    </li>
  );
  return [numbers.slice(0, count), more];
}

/** `numbers` is a new array with every new list, so the picture of a replaced image follows. */
function useThumbnails(book: BookRef, numbers: string[], shown: number): Record<string, string | undefined> {
  const [thumbnails, setThumbnails] = useState({});
  useEffect(() => {
    for (let from = 0; from < shown; from += THUMBNAILS_AT_ONCE) {
      callHost('waiting.thumbnails', {
        ...book,
        numbers: numbers.slice(from, Math.min(shown, from + THUMBNAILS_AT_ONCE)),
      }).then(
        (more) => setThumbnails((known) => ({ ...known, ...more })),
        // The chips do without their pictures.
        () => undefined,
      );
    }
  }, [numbers, shown]);
  return thumbnails;
}

function Citation(image: BookRef & { number: string }): VNode {
  const { value, failure } = useHost('waiting.cite', { ...image, language }, ['waiting']);
  // The ways to put it right say so in the reader's language.
  const isAtFault = failure?.code === 'file-missing' || failure?.code === 'file-changed';
  return value === undefined ? (
    <FailureNotice failure={isAtFault ? undefined : failure} />
  ) : (
    <Copyable text={value} />
  );
}

export interface SavedNumbers extends BookRef {
  numbers: string[];
  unconfirmed: string[];
}

/** A chip shows its citation. With `mends`, it shows at once the picture and the ways to put it right. */
export function SavedChips(props: SavedNumbers & { mends?: boolean }): VNode {
  const { numbers, unconfirmed, research, recordset, mends = false } = props;
  const [shown, more] = useShown(numbers);
  const thumbnails = useThumbnails({ research, recordset }, numbers, shown.length);
  const [chosen, setCited] = useState<string>();
  const [doubted, setDoubted] = useState<string>();
  const cited = numbers.find((number) => number === chosen);
  const labelOf = (number: string): string =>
    t(unconfirmed.includes(number) ? 'chip.unconfirmed' : 'chip.saved', { number });
  return (
    <div class="stack tight">
      <ul class="images" aria-label={t('saved')}>
        {shown.map((number) => (
          <li key={number}>
            <button
              type="button"
              class={unconfirmed.includes(number) ? 'image saved doubtful' : 'image saved'}
              title={labelOf(number)}
              aria-label={labelOf(number)}
              aria-expanded={cited === number}
              onClick={() => setCited(cited === number ? undefined : number)}
            >
              {thumbnails[number] ? (
                <img src={`data:image/jpeg;base64,${thumbnails[number]}`} alt="" />
              ) : (
                <Icon name="image" />
              )}
              <span>
                <Icon name={unconfirmed.includes(number) ? 'question' : 'check'} />
                {number}
              </span>
            </button>
          </li>
        ))}
        {more}
      </ul>
      {cited !== undefined && <Citation research={research} recordset={recordset} number={cited} />}
      {cited !== undefined &&
        (mends || doubted === cited ? (
          <MendImage
            research={research}
            recordset={recordset}
            number={cited}
            onDone={() => setCited(undefined)}
          />
        ) : (
          <div class="row">
            <button type="button" class="small" onClick={() => setDoubted(cited)}>
              {mendText('wrong')}
            </button>
          </div>
        ))}
      {unconfirmed.length > 0 && <small>{`${t('unconfirmed')}: ${formatNumbers(unconfirmed)}`}</small>}
    </div>
  );
}

export function MissingChips({ task: { missing, book } }: { task: WaitingTask }): VNode {
  const [shown, more] = useShown(missing);
  return (
    <ul class="images" aria-label={t('missing')}>
      {shown.map((number) => {
        const page = book?.url ? pageOfImage(book.url, number, book.offset) : undefined;
        const label = t('chip.missing', { number });
        return (
          <li key={number}>
            {page === undefined ? (
              <span class="image missing">{number}</span>
            ) : (
              <a
                class="image missing"
                href={page}
                target="_blank"
                rel="noreferrer"
                title={label}
                aria-label={label}
              >
                {number}
                <Icon name="external" />
              </a>
            )}
          </li>
        );
      })}
      {more}
    </ul>
  );
}
