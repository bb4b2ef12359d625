import type { VNode } from 'preact';

const RING = 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z';

/** Strokes on a grid of 24. */
const PATHS = {
  book: 'M12 6.5C10 5 7 4.5 3.5 5v13c3.5-.5 6.5 0 8.5 1.5 2-1.5 5-2 8.5-1.5V5c-3.5-.5-6.5 0-8.5 1.5zM12 6.5v13',
  search: 'M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5L20 20',
  left: 'M14.5 6l-6 6 6 6',
  right: 'M9.5 6l6 6-6 6',
  minus: 'M5 12h14',
  frame: 'M4 9V5h4M16 5h4v4M20 15v4h-4M8 19H4v-4M8 12h8',
  turn: 'M19.5 12a7.5 7.5 0 1 1-2.6-5.7M17.5 2.5v4.5H13',
  contrast: `${RING}M12 3v18M12 8h7.5M12 12h9M12 16h7.5`,
  check: 'M5 12.5l4.5 4.5L19 7.5',
  done: `${RING}M8 12.5l3 3 5-6`,
  info: `${RING}M12 11v5.5M12 7.6v.1`,
  question: `${RING}M9.5 9.5a2.5 2.5 0 1 1 3.8 2.1c-.8.5-1.3 1-1.3 1.9M12 16.7v.1`,
  barred: `${RING}M5.7 5.7l12.6 12.6`,
  clock: `${RING}M12 7v5l3 2`,
  warning: 'M12 4L2.8 19.5h18.4zM12 10v4.5M12 17v.1',
  key: 'M8 11a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM11.3 12.2L20 3.5M16.5 7l3 3',
  person: 'M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4.5 20.5a7.5 6 0 0 1 15 0',
  agent: 'M5 8h14v11H5zM12 8V4.5M9 12.5v1M15 12.5v1M2.5 12v3M21.5 12v3',
  external: 'M14 4h6v6M20 4l-9 9M18 14v6H4V6h6',
  download: 'M12 4v11M7.5 10.5L12 15l4.5-4.5M4.5 19.5h15',
  upload: 'M12 15V4M7.5 8.5L12 4l4.5 4.5M4.5 19.5h15',
  folder: 'M3 5.5h6l2 2.5h10v11H3z',
  image: 'M4 5h16v14H4zM4 16l4.5-4.5L13 16l2.5-2.5L20 18M15.5 9v.1',
  inbox: 'M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 2.5h5L16 13h5',
  list: 'M9 6h11M9 12h11M9 18h11M4.5 6v.1M4.5 12v.1M4.5 18v.1',
  sliders: 'M4 7h16M4 17h16M9 4v6M15 14v6',
  panel: 'M3.5 5h17v14h-17zM14.5 5v14',
  copy: 'M9 9h11v11H9zM15 5V4H4v11h1',
  stop: 'M8.3 3h7.4L21 8.3v7.4L15.7 21H8.3L3 15.7V8.3zM8 12h8',
  play: 'M7.5 5l11 7-11 7z',
  plus: 'M12 5v14M5 12h14',
  close: 'M6 6l12 12M18 6L6 18',
  leaf: 'M5 19C4 10 9 5 20 4c0 10-4 15-12 14M4 21c2-5 5-9 10-11',
};

export type IconName = keyof typeof PATHS;

/** Decoration only: words always stand beside it. */
export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
