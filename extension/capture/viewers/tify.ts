import type { Adapter } from '../probe/adapter.ts';
import { leavesIn } from './openseadragon.ts';

/** Vue marks the element in which it mounts an application. */
interface Container extends HTMLElement {
  __vue_app__?: { config: { globalProperties: { $store?: { setPage(page: number): void } } } };
}

export const tify: Adapter = {
  look: () =>
    [...document.querySelectorAll('.tify')].flatMap((element) => {
      const container: Container | null = element.parentElement;
      const store = container?.__vue_app__?.config.globalProperties.$store;
      return leavesIn(element, 'TIFY', store && ((position) => store.setPage(position)));
    }),
};
