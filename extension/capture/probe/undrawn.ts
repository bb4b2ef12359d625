import { listenTo } from './instances.ts';

/** Gives a function that says whether the page waits to draw something, and cannot because it is hidden. */
export function watchUndrawn(): () => boolean {
  const nextFrame = requestAnimationFrame.bind(window);
  let waits = false;
  listenTo(window, 'requestAnimationFrame', () => {
    if (!waits) nextFrame(() => (waits = false));
    waits = true;
  });
  return () => waits && document.hidden;
}
