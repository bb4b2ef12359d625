import { readdirSync } from 'node:fs';
import { crx } from '@crxjs/vite-plugin';
import { defineConfig } from 'vite';
import manifest from '../manifest.config.ts';

const pages = readdirSync('extension/ui').filter((name) => name.endsWith('.html'));

export default defineConfig({
  publicDir: false,
  logLevel: 'warn',
  plugins: [crx({ manifest })],
  build: {
    target: 'chrome125',
    outDir: 'dist/extension',
    modulePreload: false,
    rolldownOptions: pages.length > 0 ? { input: pages.map((name) => `extension/ui/${name}`) } : {},
  },
});
