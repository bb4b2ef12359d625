import { onTestFinished, test } from 'vitest';
import { BOOK_CASES } from '../practice/viewer-families.ts';
import { startSaving } from '../rig/saving.ts';
import { tryViewer } from '../rig/viewer-trial.ts';
import { report, say } from './figures.ts';

const chosen = new RegExp(process.env.BENCH_VIEWERS ?? '', 'i');
const viewers = BOOK_CASES.filter(({ title }) => chosen.test(title));

const wrongIn = (tries) => tries.filter(({ outcome }) => outcome === 'wrong');

/** How a risky try ended, after the advice if it was refused. */
function tally(risky) {
  const count = (wanted) => risky.filter(({ outcome }) => wanted(outcome)).length;
  const refusals = new Set(
    risky.map(({ outcome }) => outcome).filter((code) => !/^(right|wrong)$/.test(code)),
  );
  const right = count((outcome) => outcome === 'right');
  return [right, `${risky.length - right - wrongIn(risky).length} ${[...refusals].join(' ')}`];
}

test('every viewer: right asks, slips, fold-outs and retries', async () => {
  const rows = [];
  const left = [...viewers];
  async function inOneBrowser() {
    const stage = await startSaving();
    onTestFinished(stage.close);
    for (let viewer = left.shift(); viewer; viewer = left.shift()) {
      const { asked, leafed, counted, risky } = await tryViewer(stage, viewer);
      const leafing = counted?.outcome === 'right' ? 'right, once counted' : leafed.outcome;
      const cells = [viewer.title, asked.outcome, asked.json.numberedBy ?? '', leafing];
      const row = [asked, leafed, counted ?? [], risky].flat();
      const counts = [asked.viewRequests, asked.requests, ...tally(risky), wrongIn(row).length];
      say(`| ${[...cells, ...counts].join(' | ')} |`);
      rows.push(row);
    }
  }
  say('| Viewer | Saved | Numbered by | Leafed | View | Save | Right | Refused | Wrong |');
  await Promise.all([inOneBrowser(), inOneBrowser()]);
  const tries = rows.flat();
  const wrong = wrongIn(tries);
  const basis = `${wrong.filter(({ confirmed }) => confirmed).length} of them confirmed`;
  report({ what: 'wrong images', value: wrong.length, atMost: 0, unit: `of ${tries.length} tries`, basis });
  const unsaved = rows.filter(([asked]) => asked.outcome !== 'right').length;
  report({ what: 'viewers not saved', value: unsaved, atMost: rows.length / 10, unit: `of ${rows.length}` });
});
