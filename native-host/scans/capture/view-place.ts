import type { Region, Size } from '../../../policy/region.ts';

const rounded = (value: number): number => Number(value.toFixed(3));

/** Such as `1200+1.5*x`. */
function sum(start: number, terms: Record<string, number>): string {
  const products = Object.entries(terms).flatMap(([name, factor]) =>
    rounded(factor) === 0 ? [] : `${factor < 0 ? '-' : '+'}${Math.abs(rounded(factor))}*${name}`,
  );
  return `${Math.round(start) || ''}${products.join('')}`.replace(/^\+/, '');
}

/**
 * Tells the reader of a view how a place in it becomes a region. The view shows `region` of the original,
 * with `factor` of its pixels in each of its own, turned clockwise by `angle`.
 */
export function toRegion(
  view: Size,
  region: Region,
  factor: number,
  angle: number,
  isWhole: boolean,
): string {
  if (angle % 360 === 0) {
    const box = [
      sum(region.x, { x: factor }),
      sum(region.y, { y: factor }),
      sum(0, { w: factor }),
      sum(0, { h: factor }),
    ];
    const orPerCent = isWhole ? ' Per cent of this view do as well: pct:10,20,50,15' : '';
    return `A box x,y,w,h in this view is the region ${box.join(',')}.${orPerCent}`;
  }
  const cos = factor * Math.cos((angle * Math.PI) / 180);
  const sin = factor * Math.sin((angle * Math.PI) / 180);
  // The middle of the view is the middle of the region, however it is turned.
  const x = region.x + (region.width - cos * view.width - sin * view.height) / 2;
  const y = region.y + (region.height + sin * view.width - cos * view.height) / 2;
  return `A point x,y in this view lies at ${sum(x, { x: cos, y: sin })},${sum(y, { x: -sin, y: cos })} in the original, where regions count.`;
}
