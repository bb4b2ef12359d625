import { copyFileSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { startStage } from '../rig/stage.ts';
import { HOST, tellStory } from './story.ts';

const asJson = process.argv.includes('--json');
const print = (line = '') => asJson || console.log(line);

const KINDS = {
  'robots.txt': /^\/robots\.txt/,
  'viewer pages': /^\/viewer\//,
  'scripts of the viewer': /^\/lib\//,
  'images and tiles, all asked for by the viewer': /^\/scans\//,
  'forbidden (/census/)': /^\/census\//,
  other: /^/,
};

/** What the browser needs to show a window here, or nothing where there is no screen. */
function displayHere() {
  const {
    DISPLAY,
    WAYLAND_DISPLAY,
    XDG_RUNTIME_DIR,
    HOME,
    XAUTHORITY = HOME && join(HOME, '.Xauthority'),
  } = process.env;
  if (process.platform !== 'linux') return {};
  return DISPLAY || WAYLAND_DISPLAY ? { DISPLAY, WAYLAND_DISPLAY, XDG_RUNTIME_DIR, XAUTHORITY } : undefined;
}

async function demo() {
  const display = displayHere();
  print(
    'strom-guard on a practice archive. It all runs on this computer, in a scratch browser and scratch folders.',
  );
  const stage = await startStage({ display });
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.once(signal, () => stage.close().finally(() => process.exit(1)));
  try {
    let steps = 0;
    const tell = {
      step: (title) => print(`\n${++steps}. ${title}`),
      say: (line) => print(`   ${line}`),
      holds(truth, claim) {
        if (!truth) throw new Error(`Step ${steps} did not hold: ${claim}`);
        print(`   ✓ ${claim}`);
      },
    };
    const images = await tellStory(stage, tell, { watched: display !== undefined });

    // All else is removed, but the scans stay to be looked at.
    const kept = mkdtempSync(join(tmpdir(), 'strom-demo-scans-'));
    const saved = images.map(({ path }) => join(kept, basename(path)));
    images.forEach(({ path }, index) => copyFileSync(path, saved[index]));
    print(`\nThe saved scans:\n${saved.map((path) => `   ${path}`).join('\n')}`);

    const requests = Object.fromEntries(Object.keys(KINDS).map((kind) => [kind, 0]));
    for (const { path } of stage.archive.requests(HOST))
      requests[Object.keys(KINDS).find((kind) => KINDS[kind].test(path))]++;
    print("\nThe archive's own log of requests:");
    for (const [kind, count] of Object.entries(requests)) print(`   ${String(count).padStart(3)}  ${kind}`);
    if (asJson) console.log(JSON.stringify({ saved, requests }));
  } finally {
    await stage.close();
  }
}

demo().catch(({ message }) => {
  const hint = message.includes('Chrom') ? '' : 'Run it again, and leave its tabs as they are.';
  if (asJson) console.log(JSON.stringify({ status: 'error', code: 'demo-failed', message, hint }));
  else console.error(`${message} ${hint}`.trim());
  process.exit(1);
});
