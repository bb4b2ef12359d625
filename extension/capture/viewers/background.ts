import type { Adapter, FoundPicture } from '../probe/adapter.ts';
import { shownArea } from '../probe/layout.ts';

const MOST_LETTERS = 40;

let stylesLoadedPicture = false;

function see(element: HTMLElement): FoundPicture[] {
  if (element.offsetWidth < 200 || element.offsetHeight < 150) return [];
  const { backgroundImage, backgroundRepeat, backgroundSize } = getComputedStyle(element);
  const key = /^url\("([^"]+)"\)$/.exec(backgroundImage)?.[1];
  const fitted = backgroundRepeat === 'no-repeat' || /^(?:contain|100%(?: 100%)?)$/.test(backgroundSize);
  if (key === undefined || !fitted || backgroundSize === 'cover') return [];
  // What lies behind text, a form or another picture is the page's decoration.
  if (element.innerText.trim().length > MOST_LETTERS || element.querySelector('form, h1, iframe')) return [];
  const area = shownArea(element);
  return [{ element, viewer: 'background', kind: 'whole', key, area, state: 'shown', width: 0, height: 0 }];
}

/** A scan as an element's CSS background. Its size stays unknown: measuring it could request it again. */
export const background: Adapter = {
  watch(changed) {
    new PerformanceObserver((entries) => {
      const list = entries.getEntries() as PerformanceResourceTiming[];
      if (!list.some(({ initiatorType }) => initiatorType === 'css')) return;
      stylesLoadedPicture = true;
      changed();
    }).observe({ type: 'resource' });
  },
  look(isTaken) {
    const selector = stylesLoadedPicture ? 'body *' : 'body [style*="url("]';
    return [...document.querySelectorAll(selector)]
      .flatMap((element) => (element instanceof HTMLElement ? see(element) : []))
      .filter(({ element }) => !isTaken(element) && !element.querySelector('canvas, img'));
  },
};
