import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { BOOK_CASES } from '../practice/viewer-families.ts';
import { startSaving } from '../rig/saving.ts';
import { farthestIn, openBook, SHOWN } from '../rig/viewer-trial.ts';

let stage;
beforeAll(async () => void (stage = await startSaving()));
afterEach(() => stage.closeTabs());
afterAll(() => stage?.close());

// `npm run bench -- viewers` makes many more tries of each.
test.for(BOOK_CASES.filter(({ benchOnly }) => !benchOnly))('$title', async (viewer) => {
  const open = await openBook(stage, viewer, { wide: viewer.spreads ? SHOWN + 1 : undefined });
  const expectOutcome = ({ outcome, json }, expected) => expect(outcome, JSON.stringify(json)).toBe(expected);
  if (viewer.refused) return expectOutcome(await open.ask(SHOWN), viewer.refused);

  const outOfView = viewer.scrolls ? 1 : SHOWN - 1;
  if (viewer.position !== false) expectOutcome(await open.ask(outOfView), 'wrong-position');
  expectOutcome(await open.ask(SHOWN), 'right');
  const leafed = await open.leaf(farthestIn(viewer));
  if (!viewer.needsCount) return expectOutcome(leafed, viewer.leafs === false ? 'no-page-list' : 'right');
  expectOutcome(leafed, 'counts-pages');
  expectOutcome(await open.follow(leafed), 'right');
});
