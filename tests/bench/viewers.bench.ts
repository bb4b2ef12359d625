import { onTestFinished, test } from 'vitest';
import { BOOK_CASES } from '../practice/viewer-families.ts';
import { startSaving } from '../rig/saving.ts';
import { tryViewer } from '../rig/viewer-trial.ts';
import { report, say } from './figures.ts';

const chosen = new RegExp(process.env.BENCH_VIEWERS ?? '', 'i');
const viewers = BOOK_CASES.filter(({ title }) => chosen.test(title));

/** How a risky try ended, after the advice if it was refused. */
function tally(risky) {
  const count = (wanted) => risky.filter(({ outcome }) => wanted(outcome)).length;
  const refusals = new Set(
    risky.map(({ outcome }) => outcome).filter((code) => !/^(right|wrong)$/.test(code)),
  );
  const [right, wrong] = [count((outcome) => outcome === 'right'), count((outcome) => outcome === 'wrong')];
  return [right, `${risky.length - right - wrong} ${[...refusals].join(' ')}`, wrong];
}

test('every viewer: right asks, slips, fold-outs and retries', async () => {
  const rows = [];
  const left = [...viewers];
  async function inOneBrowser() {
    const stage = await startSaving();
    onTestFinished(stage.close);
    for (let viewer = left.shift(); viewer; viewer = left.shift()) {
      const { asked, leafed, risky } = await tryViewer(stage, viewer);
      const cells = [viewer.title, asked.outcome, asked.json.numberedBy ?? '', leafed.outcome];
      say(`| ${[...cells, asked.viewRequests, asked.requests, ...tally(risky)].join(' | ')} |`);
      rows.push([asked, leafed, ...risky]);
    }
  }
  say('| Viewer | Saved | Numbered by | Leafed | View | Save | Right | Refused | Wrong |');
  await Promise.all([inOneBrowser(), inOneBrowser()]);
  const tries = rows.flat();
  const wrong = tries.filter(({ outcome }) => outcome === 'wrong').length;
  report({ what: 'wrong images', value: wrong, atMost: 0, unit: `of ${tries.length} tries` });
  const unsaved = rows.filter(([asked]) => asked.outcome !== 'right').length;
  report({ what: 'viewers not saved', value: unsaved, atMost: rows.length / 10, unit: `of ${rows.length}` });
});
