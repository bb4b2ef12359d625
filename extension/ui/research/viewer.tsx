import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Region } from '../../../policy/region.ts';
import type { ScanRef } from '../../../protocol/research-methods.ts';
import { Icon } from '../base/icon.tsx';
import type { IconName } from '../base/icon.tsx';
import { FailureNotice, Loading, Notice } from '../base/notice.tsx';
import { DeepZoom } from './deep-zoom.ts';
import { t } from './texts.ts';
import { useScan } from './use-scan.ts';

const ZOOM_STEP = 1.5;

interface ViewerProps {
  research: string;
  scan: ScanRef;
  label: string;
  /** What it opens on. Default: the whole page. */
  focus?: Region | null;
  marked: readonly Region[];
  /** While it is given, the human draws a box. */
  onDrawn?: ((box: Region) => void) | undefined;
  onShown?: () => void;
  /** Further tools. */
  children?: ComponentChildren;
}

export function Tool({
  icon,
  label,
  ...button
}: {
  icon: IconName;
  label: string;
  onClick: () => void;
  disabled?: boolean;
  'aria-pressed'?: boolean;
}): VNode {
  return (
    <button type="button" class="quiet small" title={label} aria-label={label} {...button}>
      <Icon name={icon} />
    </button>
  );
}

/** A region as the host takes it. */
export function inPerCent({ x, y, width, height }: Region): string {
  return `pct:${[x, y, width, height].map((share) => (share * 100).toFixed(3)).join()}`;
}

export function Viewer(props: ViewerProps): VNode {
  const { research, scan, label, focus = null, marked, onDrawn, children } = props;
  const { url, failure } = useScan(research, scan);
  const [element, zoom, latest] = [useRef<HTMLDivElement>(null), useRef<DeepZoom>(null), useRef(props)];
  const [state, setState] = useState<'loading' | 'shown' | 'failed'>('loading');
  const [turn, setTurn] = useState(0);
  const [contrast, setContrast] = useState(false);
  const isOpen = state === 'shown';
  latest.current = props;

  useEffect(() => {
    if (!element.current) return undefined;
    const made = (zoom.current = new DeepZoom(element.current, t('viewer.keys'), (box) =>
      latest.current.onDrawn?.(box),
    ));
    return () => made.destroy();
  }, []);
  // The last picture must not stand under the next one's number.
  useEffect(() => {
    setState('loading');
    zoom.current?.close();
    if (url === undefined) return undefined;
    const picture = Object.assign(new Image(), { alt: '', draggable: false, src: url });
    picture.onerror = () => setState('failed');
    picture.onload = () =>
      zoom.current?.open(picture, () => {
        zoom.current?.turnTo(turn);
        zoom.current?.fit(latest.current.focus ?? null, true);
        setState('shown');
      });
    return () => (picture.onload = picture.onerror = null);
  }, [url]);
  useEffect(() => {
    if (isOpen) zoom.current?.mark(marked);
  }, [isOpen, JSON.stringify(marked)]);
  useEffect(() => {
    if (isOpen) zoom.current?.fit(focus, true);
  }, [JSON.stringify(focus)]);
  useEffect(() => {
    if (state === 'shown') latest.current.onShown?.();
  }, [state]);
  if (zoom.current) zoom.current.isDrawing = onDrawn !== undefined;

  function turnOn(): void {
    setTurn((turn + 90) % 360);
    zoom.current?.turnTo((turn + 90) % 360);
    zoom.current?.fit(focus, true);
  }

  return (
    <figure class="viewer" aria-label={label} data-state={url === undefined ? 'loading' : state}>
      <div class="row tools">
        {children}
        <div class="row end">
          <Tool icon="minus" label={t('viewer.out')} onClick={() => zoom.current?.zoom(1 / ZOOM_STEP)} />
          <Tool icon="plus" label={t('viewer.in')} onClick={() => zoom.current?.zoom(ZOOM_STEP)} />
          {focus && <Tool icon="frame" label={t('viewer.lines')} onClick={() => zoom.current?.fit(focus)} />}
          <Tool icon="image" label={t('viewer.whole')} onClick={() => zoom.current?.fit(null)} />
          <Tool icon="turn" label={t('viewer.turn')} onClick={turnOn} />
          <Tool
            icon="contrast"
            label={t('viewer.contrast')}
            aria-pressed={contrast}
            onClick={() => setContrast(!contrast)}
          />
        </div>
      </div>
      <div class="stage">
        <div
          ref={element}
          class={['canvas', contrast && 'contrast', onDrawn && 'cross'].filter(Boolean).join(' ')}
        />
        {onDrawn && (
          <div class="row drawing info" role="status">
            <span class="grow">{t('draw.how')}</span>
            <button
              type="button"
              class="small"
              disabled={!isOpen}
              onClick={() => zoom.current && onDrawn(zoom.current.inView)}
            >
              {t('draw.inView')}
            </button>
          </div>
        )}
        <div class="over">
          <FailureNotice
            failure={failure}
            words={failure?.code === 'file-changed' ? t('viewer.gone') : undefined}
          />
          {state === 'failed' && <Notice tone="bad">{t('viewer.failed')}</Notice>}
          {!failure && state === 'loading' && <Loading />}
        </div>
      </div>
    </figure>
  );
}
