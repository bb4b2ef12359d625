import type { Adapter } from '../probe/adapter.ts';
import { watchInstances } from '../probe/instances.ts';
import { leavesIn } from './openseadragon.ts';

interface Host {
  options: { target: Element };
  publish(event: string, canvasIndex: number): void;
  exitFullScreen(): void;
}

/** The names in versions 3 and 4. Each ignores the other's. */
const TURN_EVENTS = ['canvasIndexChanged', 'canvasIndexChange'];

let hosts: () => Host[] = () => [];

/** Universal Viewer 3 and 4. It is turned by the event that its own buttons raise. */
export const universalViewer: Adapter = {
  watch(changed) {
    hosts = watchInstances<Host>(
      '_pubsub',
      (made) => 'publish' in made && 'exitFullScreen' in made && made.options?.target instanceof Element,
      changed,
    );
  },
  look: () =>
    // A viewer that is set up anew in the same element leaves its earlier host behind.
    [...new Map(hosts().map((host) => [host.options.target, host]))].flatMap(([element, host]) =>
      leavesIn(element, 'Universal Viewer', (position) => {
        for (const event of TURN_EVENTS) host.publish(event, position - 1);
      }),
    ),
};
