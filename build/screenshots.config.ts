import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['tests/screenshots/*.shots.ts'], testTimeout: 5 * 60_000 },
});
