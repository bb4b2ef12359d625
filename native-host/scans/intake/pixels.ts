import type { Sharp } from 'sharp';
import type { Size } from '../../../policy/detail.ts';

/** Rows of 8-bit samples with nothing between them. */
export interface Pixels extends Size {
  data: Buffer;
  channels: 1 | 2 | 3 | 4;
}

export async function loadSharp(): Promise<typeof import('sharp').default> {
  const { default: sharp } = await import('sharp');
  sharp.cache(false);
  return sharp;
}

export async function imageOf({ data, width, height, channels }: Pixels): Promise<Sharp> {
  return (await loadSharp())(data, { raw: { width, height, channels }, limitInputPixels: false });
}

export async function pixelsOf(image: Sharp): Promise<Pixels> {
  const { data, info } = await image.raw().toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height, channels: info.channels };
}

/** Copies rows out of a decoder's memory, where each is padded to `stride` bytes. */
export function packRows(rows: Uint8Array, stride: number, { width, height }: Size, channels: 3 | 4): Pixels {
  const length = width * channels;
  const data = Buffer.allocUnsafeSlow(length * height);
  for (let y = 0; y < height; y++) data.set(rows.subarray(y * stride, y * stride + length), y * length);
  return { data, width, height, channels };
}
