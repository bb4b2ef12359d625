// Draws the extension's icons from assets/icons/icon.svg. Run: node build/make-icons.js
import { fileURLToPath } from 'node:url';
import sharp from 'sharp';

const inIcons = (name) => fileURLToPath(new URL(`../assets/icons/${name}`, import.meta.url));

for (const size of [16, 32, 48, 128]) {
  // The Web Store asks for a clear margin of 16 pixels around the largest.
  const margin = size === 128 ? 16 : 0;
  await sharp(inIcons('icon.svg'), { density: 600 })
    .resize(size - 2 * margin)
    .extend({ top: margin, bottom: margin, left: margin, right: margin, background: '#0000' })
    .toFile(inIcons(`${size}.png`));
}
