import { onTestFinished, test } from 'vitest';
import { VIEWER_CASES } from '../practice/viewer-cases.ts';
import { openAndSave, PLACES, startSavingOnScreen } from '../rig/saving.ts';
import { median, report, say } from './figures.ts';

const ROUNDS = 3;
const sum = (times) => times.reduce((one, other) => one + other);

test('opening and saving every viewer in a tab that is not in front', async () => {
  const sides = [];
  for (const [place, makeTab] of Object.entries(PLACES)) {
    const stage = await startSavingOnScreen();
    onTestFinished(stage.close);
    sides.push({ place, stage, tab: await makeTab(stage), times: VIEWER_CASES.map(() => []) });
  }
  for (const [index, viewer] of VIEWER_CASES.entries()) {
    for (let turn = 0; turn < ROUNDS * sides.length; turn++) {
      // Each round begins with another side.
      const { stage, tab, times } = sides[(turn + Math.floor(turn / sides.length)) % sides.length];
      times[index].push(await openAndSave(stage, tab, viewer));
      // A viewer in front would go on drawing while the next side is timed.
      await stage.agent.open('http://elsewhere.example/', tab);
    }
    say(`${viewer.title}: ${sides.map(({ times }) => Math.round(median(times[index]))).join(', ')} ms`);
  }

  const [front, ...others] = sides.map(({ place, times }) => ({ place, medians: times.map(median) }));
  for (const { place, medians } of others) {
    const basis = `${Math.round(sum(medians))} ms against ${Math.round(sum(front.medians))} ms`;
    report({ what: `all viewers ${place}`, value: sum(medians) / sum(front.medians), atMost: 1.3, basis });
    const ratios = medians.map((ms, index) => ms / front.medians[index]);
    const value = Math.max(...ratios);
    report({
      what: `the worst viewer ${place}`,
      value,
      atMost: 1.3,
      basis: VIEWER_CASES[ratios.indexOf(value)].title,
    });
  }
});
