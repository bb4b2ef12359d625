import type { Sharp } from 'sharp';
import type { Size } from '../../../policy/detail.ts';

/** Red, green and blue of each cell of a grid that is laid over the picture. */
export function tonesOf(image: Sharp, { width, height }: Size): Promise<Buffer> {
  return image.resize(width, height, { fit: 'fill' }).flatten({ background: 'white' }).raw().toBuffer();
}

const meanOf = (tones: Uint8Array): number => tones.reduce((sum, tone) => sum + tone, 0) / tones.length;

export function difference(one: Uint8Array, other: Uint8Array): { mean: number; most: number } {
  const apart = one.map((tone, at) => Math.abs(tone - (other[at] ?? 0)));
  return { mean: meanOf(apart), most: apart.reduce((most, tone) => Math.max(most, tone), 0) };
}

/** 1 where both have their marks in the same places, or neither has any, and about 0 for two different pages. */
export function correlation(one: Uint8Array, other: Uint8Array): number {
  let [together, ofOne, ofOther] = [0, 0, 0];
  for (let channel = 0; channel < 3; channel++) {
    const inChannel = (_: number, at: number): boolean => at % 3 === channel;
    const [first, second] = [one.filter(inChannel), other.filter(inChannel)];
    const [firstMean, secondMean] = [meanOf(first), meanOf(second)];
    for (const [at, tone] of first.entries()) {
      const [a, b] = [tone - firstMean, (second[at] ?? 0) - secondMean];
      together += a * b;
      ofOne += a * a;
      ofOther += b * b;
    }
  }
  return ofOne + ofOther < one.length ? 1 : (2 * together) / (ofOne + ofOther);
}
