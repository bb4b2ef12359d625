import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { cruise } from 'dependency-cruiser';
import { expect, onTestFinished, test } from 'vitest';
import layers from '../../.dependency-cruiser.js';
import hookImports from '../../build/hook-imports.js';

/** The rules that a tree of these files breaks. Paths start in `native-host/`. */
async function broken({ forbidden, options }, files) {
  const baseDir = mkdtempSync(join(tmpdir(), 'strom-layers-'));
  onTestFinished(() => rmSync(baseDir, { recursive: true }));
  for (const [name, source] of Object.entries(files)) {
    const path = join(baseDir, 'native-host', name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, source);
  }
  const ruleSet = structuredClone({ forbidden });
  const { output } = await cruise(['.'], { ...options, baseDir, validate: true, ruleSet });
  return [...new Set(output.summary.violations.map(({ rule }) => rule.name))];
}

const typeFrom = (path) => `import type { T } from '${path}'; export type U = T;`;
const loads = (path) => `export const load = () => import('${path}');`;

test.each([
  [[], { 'entries/a.ts': loads('../web/b.ts'), 'web/b.ts': typeFrom('../store/c.ts'), 'store/c.ts': '' }],
  [['file-cycle'], { 'run/a.ts': typeFrom('./b.ts'), 'run/b.ts': loads('./a.ts') }],
  [
    ['folder-cycle'],
    {
      'web/a.ts': typeFrom('../scans/b.ts'),
      'scans/b.ts': '',
      'scans/c.ts': loads('../web/d.ts'),
      'web/d.ts': '',
    },
  ],
  [['host-layers'], { 'run/a.ts': loads('../operations/b.ts'), 'operations/b.ts': '' }],
  [['host-subfolder'], { 'web/a.ts': typeFrom('./search/b.ts'), 'web/search/b.ts': '' }],
  [['host-folder-without-layer'], { 'other/a.ts': typeFrom('../store/b.ts'), 'store/b.ts': '' }],
  [['ends-apart'], { 'web/a.ts': typeFrom('../../extension/b.ts'), '../extension/b.ts': '' }],
  [['policy-stands-alone'], { '../policy/a.ts': typeFrom('../protocol/b.ts'), '../protocol/b.ts': '' }],
  [['runs-in-browser'], { '../protocol/a.ts': loads('node:fs') }],
])('the lint of layers finds %j', async (rules, files) => {
  expect(await broken(layers, files)).toEqual(rules);
});

test('the hook may know the types of what it must not load', async () => {
  const through = (source) => ({
    'entries/hook/hook.ts': loads('../../agent/a.ts'),
    'agent/a.ts': source,
    '../node_modules/zod/index.js': '',
  });
  expect(await broken(hookImports, through(typeFrom('zod')))).toEqual([]);
  expect(await broken(hookImports, through(loads('zod')))).toEqual(['hook-stays-light']);
});
