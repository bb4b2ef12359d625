import { defineConfig } from 'vitest/config';

/** These replace modules or globals, and so need a process each. */
const ISOLATED = ['tests/extension/**/*.test.ts', 'tests/host/{operations,web/html-text}.test.ts'];

export default defineConfig({
  test: {
    // Many of these wait for a lock or a pace, and leave the cores idle meanwhile.
    maxWorkers: 3,
    projects: [
      {
        test: {
          name: 'unit',
          include: ['tests/{policy,protocol,host,cli}/**/*.test.ts'],
          exclude: ISOLATED,
          // Loading the host takes longer than most files' tests, so a worker loads it once for all its files.
          isolate: false,
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      { test: { name: 'isolated', include: ISOLATED, testTimeout: 60_000 } },
      {
        test: {
          name: 'browser',
          include: ['tests/browser/**/*.test.ts'],
          // Paint and pace are measured in real time, so these run after all else, with a core each.
          maxWorkers: 2,
          sequence: { groupOrder: 1 },
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
    ],
  },
});
