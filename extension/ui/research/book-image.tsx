import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Region } from '../../../policy/region.ts';
import type { Cell, FindDraft } from '../../../protocol/research-methods.ts';
import { useHost } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { Icon } from '../base/icon.tsx';
import { FailureNotice, Loading, Notice } from '../base/notice.tsx';
import { MendImage } from '../waiting/mend-image.tsx';
import { useMending } from '../waiting/mend-outcome.tsx';
import { FindForm, NEW_FIND } from './find-form.tsx';
import { forget, useKept } from './kept.ts';
import { useKeys } from './keys.ts';
import { FindRow } from './parts.tsx';
import { hrefOf } from './route.ts';
import { t, titleOf } from './texts.ts';
import { inPerCent, Tool, Viewer } from './viewer.tsx';

interface BookImageProps {
  research: string;
  recordset: string;
  cell: Cell;
  back: (() => void) | undefined;
  on: (() => void) | undefined;
}

/** One image of a book, with its finds and the ways to put its number right. */
export function BookImage({ research, recordset, cell, back, on }: BookImageProps): VNode {
  const { number, state } = cell;
  const place = { research, recordset, number };
  const query = useHost('research.image', place, ['waiting']);
  // The viewer stays while the next image is asked for, and so keeps its turn and contrast.
  const [last, setLast] = useState(query.value);
  useEffect(() => query.value && setLast(query.value), [query.value]);
  const image = query.value ?? last;
  const keptAs = `${research} ${recordset}:${number}`;
  const [drawn, setDrawn] = useKept<'drawing' | { box: Region; sha256: string }>(`${keptAs} lines`);
  const lines = typeof drawn === 'object' ? drawn : undefined;
  const { mend, failure } = useMending(research);
  const canDraw = Boolean(query.value?.scan && query.value.isWhole);
  useKeys({
    k: back,
    j: on,
    d: canDraw && !drawn && (() => setDrawn('drawing')),
    escape: drawn === 'drawing' && (() => setDrawn(undefined)),
  });

  function add(changed: Partial<FindDraft>): void {
    if (!lines) return;
    const draft = { ...NEW_FIND, ...changed };
    const order = {
      research,
      image: `${recordset}:${number}`,
      sha256: lines.sha256,
      region: inPerCent(lines.box),
      draft,
    };
    const title = titleOf({ event: draft.event, names: draft.person[0]?.name ?? '' });
    mend(t('done.add', { title }), () =>
      callHost('research.addFind', order).then((added) => (forget(keptAs), setDrawn(undefined), added)),
    );
  }

  if (!image) return query.failure ? <FailureNotice failure={query.failure} /> : <Loading />;
  const { scan, finds } = image;
  const leafing = (
    <>
      <Tool icon="left" label={t('leaf.back')} disabled={!back} onClick={() => back?.()} />
      <strong>{t('scan', { number })}</strong>
      <Tool icon="right" label={t('leaf.on')} disabled={!on} onClick={() => on?.()} />
    </>
  );
  return (
    <div class={`card beside ${lines ? '' : 'slim'} ${query.value ? '' : 'stale'}`} data-image={number}>
      {scan ? (
        <Viewer
          {...{ research, scan }}
          label={t('scan', { number })}
          marked={lines ? [lines.box] : finds.flatMap((find) => find.lines ?? [])}
          focus={lines?.box}
          onDrawn={
            drawn === 'drawing' && canDraw ? (box) => setDrawn({ box, sha256: scan.sha256 }) : undefined
          }
        >
          {leafing}
        </Viewer>
      ) : (
        <div class="stack">
          <div class="row">{leafing}</div>
          <Notice tone="bad">{t('viewer.gone')}</Notice>
        </div>
      )}
      <div class="stack reading">
        <FailureNotice failure={query.failure} />
        {lines ? (
          <>
            <h3>{t('find.new')}</h3>
            <FindForm
              key={keptAs}
              keptAs={keptAs}
              first={NEW_FIND}
              action={t('find.add')}
              failure={failure}
              onSend={add}
              onCancel={() => setDrawn(undefined)}
            />
          </>
        ) : (
          <>
            <p class="legend">
              <span class={`cell is-${state}`} /> {t(state)}
            </p>
            {finds.map((find) => (
              <FindRow key={find.id} find={find} />
            ))}
            {image.isWhole ? (
              <>
                <button
                  type="button"
                  class="primary"
                  aria-keyshortcuts="D"
                  aria-pressed={drawn === 'drawing'}
                  disabled={!canDraw}
                  onClick={() => setDrawn(drawn ? undefined : 'drawing')}
                >
                  <Icon name="frame" />
                  {t('draw.find')}
                  <kbd aria-hidden="true">D</kbd>
                </button>
                <details class="put-right" open={state === 'unconfirmedNumber' || state === 'faulty'}>
                  <summary>{t('wrongNumber')}</summary>
                  <MendImage
                    key={number}
                    {...place}
                    withoutPicture
                    onDone={(to) => to && location.replace(hrefOf('books', to.recordset, to.number))}
                  />
                </details>
              </>
            ) : (
              <Notice>{t('onlyPart')}</Notice>
            )}
          </>
        )}
      </div>
    </div>
  );
}
