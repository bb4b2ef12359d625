import { findPage, openPage } from './pages.ts';
import { until } from './until.ts';

export const cardOf = (task) => `[data-task="T${String(task.id).padStart(4, '0')}"]`;

/** Adds to a page what the human does on "What waits". */
export function workable(page) {
  return Object.assign(page, {
    /** A real click on the button or link with these words, within a part of the page. */
    async pushIn(part, words) {
      const mark = (within, wanted) => {
        document.querySelector('[data-pushed]')?.removeAttribute('data-pushed');
        const all = [...document.querySelectorAll(`${within} :is(button:enabled, a)`)];
        return all.find((each) => each.innerText.trim().startsWith(wanted))?.toggleAttribute('data-pushed');
      };
      await until(() => page.evaluate(mark, part, words), `"${words}" in ${part}`);
      await page.click('[data-pushed]');
    },

    async type(selector, text) {
      await page.waitFor(selector);
      await page.evaluate((wanted) => document.querySelector(wanted).select(), selector);
      await page.click(selector);
      await page.evaluate((wanted) => document.querySelector(wanted).select(), selector);
      await page.send('Input.insertText', { text });
    },

    /** Clicks the task's first button, and answers the browser's file dialog. */
    async pick(stage, task, files) {
      await page.send('Page.enable');
      await page.send('Page.setInterceptFileChooserDialog', { enabled: true });
      const opened = new Promise((resolve) => stage.browser.events.once('Page.fileChooserOpened', resolve));
      await page.waitFor(`${cardOf(task)} .actions .primary`);
      await page.click(`${cardOf(task)} .actions .primary`);
      await page.send('DOM.setFileInputFiles', { files, backendNodeId: (await opened).backendNodeId });
      await page.waitFor(`${cardOf(task)} .draft`);
    },

    /** Drags files from the desktop onto the task. */
    async drop(task, files) {
      await page.waitFor(cardOf(task));
      const point = await page.evaluate((wanted) => {
        const heading = document.querySelector(`${wanted} h3`);
        heading.scrollIntoView({ block: 'center' });
        const { x, y } = heading.getBoundingClientRect();
        return { x: x + 5, y: y + 5 };
      }, cardOf(task));
      for (const type of ['dragEnter', 'dragOver', 'drop']) {
        await page.send('Input.dispatchDragEvent', {
          type,
          ...point,
          data: { items: [], files, dragOperationsMask: 1 },
        });
      }
      await page.waitFor(`${cardOf(task)} .draft`);
    },

    all: (selector, property = 'innerText') =>
      page.evaluate(
        (wanted, name) => [...document.querySelectorAll(wanted)].map((each) => each[name]),
        selector,
        property,
      ),
  });
}

export const openWaiting = async (stage) => workable(await openPage(stage, 'waiting'));

/** The real side panel. Only a page of the extension, on a click, may open it. */
export async function openPanel(stage) {
  const opener = await openPage(stage, 'activity');
  await opener.waitFor('main');
  const windowId = await opener.evaluate(async () => (await chrome.windows.getCurrent()).id);
  await opener.evaluate((id) => chrome.sidePanel.open({ windowId: id }), windowId);
  const panel = workable(await findPage(stage, 'waiting'));
  await opener.close();
  return panel;
}
