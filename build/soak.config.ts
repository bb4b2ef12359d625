import { defineConfig } from 'vitest/config';

export default defineConfig({ test: { include: ['tests/soak/*.soak.ts'], testTimeout: 3 * 60 * 60_000 } });
