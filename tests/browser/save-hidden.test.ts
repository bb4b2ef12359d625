import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { VIEWER_CASES } from '../practice/viewer-cases.ts';
import { openAndSave, PLACES, startSavingOnScreen } from '../rig/saving.ts';
import { until } from '../rig/until.ts';

/** Runs in a page. */
const getsFrames = () =>
  new Promise((resolve) => {
    requestAnimationFrame(() => resolve(true));
    const { port1, port2 } = new MessageChannel();
    const end = performance.now() + 150;
    // Timers are slowed in a hidden page.
    port1.onmessage = () => (performance.now() < end ? port2.postMessage(0) : resolve(false));
    port2.postMessage(0);
  });

/** Runs in the agent's worker, and notes what the human would notice. */
function noteDisturbances() {
  globalThis.disturbances = [];
  const { tabs, windows } = chrome;
  const events = { tab: tabs.onActivated, window: windows.onCreated, bounds: windows.onBoundsChanged };
  for (const [what, event] of Object.entries(events))
    event.addListener(() => globalThis.disturbances.push(what));
}

describe.skipIf(process.platform !== 'linux').each(['behind another tab', 'in a minimised window'])(
  'saving from a tab %s',
  (place) => {
    let stage, tab;
    const windowStates = () =>
      stage.agent.run(async () => (await chrome.windows.getAll()).map(({ state }) => state));
    beforeAll(async () => {
      stage = await startSavingOnScreen();
      tab = await PLACES[place](stage);
      await stage.agent.open('http://elsewhere.example/', tab);
      await stage.agent.run(noteDisturbances);
    });
    afterAll(() => stage?.close());

    test('control: the browser does not draw that tab by itself', async () => {
      expect(await stage.agent.evaluate(tab, getsFrames)).toBe(false);
    });

    test.for(VIEWER_CASES)('$title', (viewer) => openAndSave(stage, tab, viewer));

    test("a save that opens its own tab disturbs nothing, and the human's tab on that page is not drawn", async () => {
      const book = await stage.newBook();
      const url = book.viewer('osd');
      await stage.browser.send('Target.createTarget', { url, background: true });
      await until(() => book.asked(/dzi/).length > 0);
      const human = await stage.page((target) => target.url === url);
      await human.evaluate('void requestAnimationFrame(() => (globalThis.drawn = true))');
      expect((await book.save(url)).code).toBe(0);
      expect(await human.evaluate('[document.hidden, globalThis.drawn ?? false]')).toEqual([true, false]);
    });

    test('afterwards the tab is drawn no more, and no tab or window has moved', async () => {
      await expect.poll(() => stage.agent.evaluate(tab, getsFrames), { timeout: 20_000 }).toBe(false);
      expect(await stage.agent.run('disturbances')).toEqual([]);
      expect(await windowStates()).toEqual([place.includes('minimised') ? 'minimized' : 'normal']);
    });
  },
);
