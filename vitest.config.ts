import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // Many of these wait for a lock or a pace, and leave the cores idle meanwhile.
    maxWorkers: 3,
    projects: [
      {
        test: {
          name: 'unit',
          include: ['tests/{policy,protocol,host,extension}/**/*.test.ts'],
          testTimeout: 60_000,
        },
      },
      {
        test: { name: 'cli', include: ['tests/cli/**/*.test.ts'], testTimeout: 60_000, hookTimeout: 60_000 },
      },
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
