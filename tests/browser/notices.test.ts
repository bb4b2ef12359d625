import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { sendPage } from '../practice/archive.ts';
import { scan } from '../practice/scans.ts';
import { put } from '../rig/files.ts';
import { openPage } from '../rig/pages.ts';
import { startStage } from '../rig/stage.ts';
import { until } from '../rig/until.ts';
import { cardOf, openWaiting } from '../rig/waiting-page.ts';

const BOOK = 'https://digi.ceskearchivy.cz/17';

let stage;
beforeAll(async () => (stage = await startStage()));
afterAll(() => stage?.close());

/** Runs in the page. Brings each control into view as the Tab key would, and names those that something lies over. */
function coveredControls() {
  const controls = [...document.querySelectorAll('button, a, input, select, textarea, summary')].filter(
    (control) =>
      control.checkVisibility({ opacityProperty: true }) && control.getBoundingClientRect().width > 2,
  );
  const covered = controls.filter((control) => {
    control.scrollIntoView({ block: 'nearest' });
    const [{ x, y, width, height }] = control.getClientRects();
    const onTop = document.elementFromPoint(x + width / 2, y + height / 2);
    return !control.contains(onTop) && !onTop?.closest('label')?.contains(control);
  });
  return { looked: controls.length, covered: covered.map((control) => control.outerHTML.slice(0, 120)) };
}

async function expectNothingCovered(page) {
  for (const [width, height] of [
    [360, 640],
    [1000, 600],
  ]) {
    await page.send('Emulation.setDeviceMetricsOverride', {
      width,
      height,
      deviceScaleFactor: 1,
      mobile: false,
    });
    const { looked, covered } = await page.evaluate(coveredControls);
    expect(covered, `${width} px wide`).toEqual([]);
    expect(looked).toBeGreaterThan(15);
  }
}

test('on What waits, neither a notice nor the offer of a download lies over a control', async () => {
  const { archive, computer } = stage;
  await computer.startResearch();
  await computer.ok('recordset', 'add', 'Baptisms', '--url', BOOK);
  for (const task of [1, 2, 3, 4]) {
    await computer.ok('task', 'add', `Find child ${task}`, '--where', 'B1');
    await computer.ok('task', 'wait', `T${task}`, '--images', `B1:${task}0-${task}1`);
  }
  const page = await openWaiting(stage);
  await page.drop({ id: 1 }, [put(join(computer.dir, '10.jpg'), await scan(10).jpeg())]);
  await page.waitFor(`${cardOf({ id: 1 })} [type=submit]:enabled`);
  await page.click(`${cardOf({ id: 1 })} [type=submit]`);
  await page.waitFor('.dock .outcome');
  await expectNothingCovered(page);

  const picture = await scan(20).jpeg();
  mkdirSync(join(computer.env.HOME, 'Downloads'), { recursive: true });
  archive.route(null, /^\/17\/20$/, (_, response) =>
    sendPage(response, '<a href="/20.jpg" download>Save</a>'),
  );
  archive.route(null, /^\/20\.jpg$/, (_, response) =>
    response.writeHead(200, { 'content-type': 'image/jpeg' }).end(picture),
  );
  const tab = await stage.humanTab(`${BOOK}/20`);
  await until(() => tab.evaluate('document.links.length > 0'));
  await tab.click('a');
  await page.send('Page.bringToFront');
  await page.waitFor('.dock .offer img');
  await expectNothingCovered(page);
});

test("nor does a form's word of a mistake or of being saved on the options page", async () => {
  const page = await openPage(stage, 'options');
  const field = 'form input[inputmode=decimal]';
  await page.waitFor('[data-tier]');
  await page.evaluate(() => {
    for (const part of document.querySelectorAll('details:not(.archive)')) part.open = true;
  });
  for (const [text, notice] of [
    ['soon', '.form-state.mistakes'],
    ['20', '.form-state.saved'],
  ]) {
    await page.evaluate((wanted) => {
      document.querySelector(wanted).focus();
      document.querySelector(wanted).select();
    }, field);
    await page.send('Input.insertText', { text });
    await page.press('Enter', 13, '\r');
    await page.waitFor(notice);
    await expectNothingCovered(page);
  }
});
