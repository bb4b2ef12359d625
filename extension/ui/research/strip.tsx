import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { CELL_STATES } from '../../../protocol/research-methods.ts';
import type { Cell } from '../../../protocol/research-methods.ts';
import { t } from './texts.ts';

interface StripProps {
  cells: Cell[];
  current: string | undefined;
  onChoose: (number: string) => void;
}

function wordsFor({ number, state, years, finds }: Cell): string {
  return [number, t(state), years, finds && t('strip.finds', { count: finds })].filter(Boolean).join(', ');
}

/** Every image of a book. It is one stop for the Tab key, and the arrows leaf through it. */
export function Strip({ cells, current, onChoose }: StripProps): VNode {
  const list = useRef<HTMLDivElement>(null);
  const saved = cells.filter((cell) => cell.saved).map(({ number }) => number);
  useEffect(() => {
    const [box, chosen] = [list.current, list.current?.querySelector<HTMLElement>('[aria-current]')];
    if (!box || !chosen) return;
    if (box.contains(document.activeElement)) chosen.focus({ preventScroll: true });
    const top = chosen.offsetTop - box.scrollTop;
    if (top < 0 || top > box.clientHeight - chosen.offsetHeight)
      box.scrollTop = chosen.offsetTop - box.clientHeight / 2;
  }, [current]);

  function hearKey(event: KeyboardEvent): void {
    const at = saved.indexOf(current ?? '');
    const places: Record<string, number> = {
      ArrowLeft: at - 1,
      ArrowRight: at + 1,
      Home: 0,
      End: saved.length - 1,
    };
    const next = saved[places[event.key] ?? -1];
    if (next === undefined) return;
    event.preventDefault();
    onChoose(next);
  }
  const stop = saved.includes(current ?? '') ? current : saved[0];

  return (
    <div class="stack tight">
      <div
        ref={list}
        class="strip"
        role="group"
        aria-label={t('strip')}
        tabIndex={stop === undefined ? 0 : undefined}
        onKeyDown={hearKey}
      >
        {cells.map((cell) => {
          const { number, state, years, finds } = cell;
          const shared = {
            class: `cell is-${state}${finds ? ' has-finds' : ''}`,
            title: wordsFor(cell),
            'data-years': years,
            'data-number': number,
          };
          return cell.saved ? (
            <button
              key={number}
              type="button"
              {...shared}
              aria-label={shared.title}
              aria-current={number === current || undefined}
              tabIndex={number === stop ? 0 : -1}
              onClick={() => onChoose(number)}
            >
              {number}
            </button>
          ) : (
            <span key={number} {...shared}>
              {number}
            </span>
          );
        })}
      </div>
      <ul class="row legend">
        {CELL_STATES.filter((state) => state !== 'faulty' || cells.some((cell) => cell.state === state)).map(
          (state) => (
            <li key={state}>
              <span class={`cell is-${state}`} /> {t(state)}
            </li>
          ),
        )}
        <li>
          <span class="cell is-unseen has-finds" /> {t('strip.withFinds')}
        </li>
      </ul>
    </div>
  );
}
