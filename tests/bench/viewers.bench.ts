import { onTestFinished, test } from 'vitest';
import { BOOK_CASES } from '../practice/viewer-families.ts';
import { startSaving } from '../rig/saving.ts';
import { tryViewer } from '../rig/viewer-trial.ts';
import { report, say } from './figures.ts';

const chosen = new RegExp(process.env.BENCH_VIEWERS ?? '', 'i');
const viewers = BOOK_CASES.filter(({ title }) => chosen.test(title));

test('every viewer: right asks, slips, fold-outs and retries', async () => {
  const stage = await startSaving();
  onTestFinished(stage.close);
  const rows = [];
  for (const viewer of viewers) {
    const { asked, leafed, risky } = await tryViewer(stage, viewer);
    const cells = [viewer.title, asked.outcome, asked.json.numberedBy ?? '', leafed.outcome, asked.requests];
    say(`| ${[...cells, risky.map(({ outcome }) => outcome).join(', ')].join(' | ')} |`);
    rows.push([asked, leafed, ...risky]);
  }
  const tries = rows.flat();
  const wrong = tries.filter(({ outcome }) => outcome === 'wrong').length;
  report({ what: 'wrong images', value: wrong, atMost: 0, unit: `of ${tries.length} tries` });
  const unsaved = rows.filter(([asked]) => asked.outcome !== 'right').length;
  report({ what: 'viewers not saved', value: unsaved, atMost: rows.length / 10, unit: `of ${rows.length}` });
});
