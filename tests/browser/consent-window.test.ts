import { afterAll, beforeAll, expect, it } from 'vitest';
import { permissionOf } from '../../native-host/store/permissions.ts';
import { findPage, isOpen } from '../rig/pages.ts';
import { startStage } from '../rig/stage.ts';
import { until } from '../rig/until.ts';

let stage;
beforeAll(async () => void (stage = await startStage()));
afterAll(() => stage?.close());

/** The agent runs the command, and the window opens. */
async function ask(...args) {
  await until(async () => !(await isOpen(stage, 'consent')), 'the last window to close');
  const outcome = stage.computer.agent('allow', ...args);
  const window = await findPage(stage, 'consent');
  await window.waitFor('[data-answer="yes"]:enabled');
  return { outcome, window };
}

const waysIn = (window) =>
  window.evaluate(() => [...document.getElementsByName('way')].map((input) => input.value));

it('shows the archive, its terms and only the ways on offer, and stores what the human chose', async () => {
  const { outcome, window } = await ask('archive', 'mza.cz', '--way', 'browser');
  expect(await window.text()).toMatch(
    /Acta Publica[^]*Restricted[^]*Checked on \w+ \d+, 20\d\d[^]*10 sec apart/,
  );
  expect(await window.has('a[href^="https://"][target="_blank"]')).toBe(true);
  expect(await waysIn(window)).toEqual(['browser', 'manual']);

  await window.evaluate(() => document.querySelector('select').focus());
  await window.press('ArrowDown', 40);
  await window.push('Allow');
  expect((await outcome).code).toBe(0);
  expect(permissionOf(stage.machine, 'mza.cz')).toEqual({ way: 'browser', detail: 'full' });
});

it('lets the human give another way than the one asked for', async () => {
  const { outcome, window } = await ask('archive', 'example.org', '--way', 'slow');
  await window.shows('No terms are on file');
  expect(await waysIn(window)).toEqual(['slow', 'browser', 'manual']);
  await window.click('[name="way"][value="manual"]');
  await window.push('Keep the agent out');
  await outcome;
  expect(permissionOf(stage.machine, 'example.org').way).toBe('manual');
});

it.each([
  ['the button', (window) => window.click('[data-answer="no"]')],
  ['closing the window', (window) => window.close()],
  ['Escape', (window) => window.press('Escape', 27)],
])('takes %s for a no', async (_, decline) => {
  const { outcome, window } = await ask('archive', 'portafontium.eu', '--way', 'browser');
  await decline(window);
  // A question that nobody answers is a no too, but only after minutes.
  await until(async () => !(await isOpen(stage, 'consent')), 'the window to close');
  expect((await outcome).json.code).toBe('declined');
  expect(permissionOf(stage.machine, 'portafontium.eu')).toBeUndefined();
});

it('is not answered by keys or a click that were meant for another window', async () => {
  const { outcome, window } = await ask('archive', 'portafontium.eu', '--way', 'browser');
  // Opens the page again and acts from inside it, so that "at once" holds on a busy machine too.
  const atOnce = () =>
    new MutationObserver((_, observer) => {
      const yes = document.querySelector('[data-answer="yes"]');
      if (!yes) return;
      observer.disconnect();
      yes.click();
      globalThis.clickedAtOnce = true;
    }).observe(document, { childList: true, subtree: true });
  await window.send('Page.enable');
  await window.send('Page.addScriptToEvaluateOnNewDocument', { source: `(${atOnce})()` });
  await window.send('Page.reload');
  await until(() => window.evaluate('globalThis.clickedAtOnce'));
  await window.waitFor('[data-answer="yes"]:enabled');
  await window.press('Enter', 13, '\r');
  await window.press(' ', 32, ' ');

  await window.click('[data-answer="no"]');
  expect((await outcome).json.code).toBe('declined');
});

it('lists every change that a command wants, and can be answered by keyboard', async () => {
  const { outcome, window } = await ask('host', 'example.net', '--pace', '3', '--per-hour', '500');
  expect(await window.text()).toMatch(/example\.net.* 3 s[^]*example\.net.* 500/);
  await window.press('Tab', 9);
  await window.press('Tab', 9);
  await window.press('Enter', 13, '\r');
  expect((await outcome).code).toBe(0);
});
