import type { Address } from './address.ts';
import { TILE_PATHS } from './image-address.ts';

/** What a request for an image or a tile shows. All tiles of one scan have the same `id`. */
export interface Picture {
  id: string;
  tiled: boolean;
}

/** The end of an address that names a tile, a size or a description of one scan. */
const TILE_PARTS = [
  ...Object.values(TILE_PATHS).map(({ source }) => new RegExp(`(?:${source}).*`, 'i')),
  /&(?:jtl|obj|sds|cnt|qlt|wid|hei|rgn|cvt)=.*/i,
];
/** Level, column and row. A book's and a scan's numbers are mostly larger, or begin with zeros. */
const BARE_TILE = /\/1?\d(?:\/(?:0|[1-9]\d?)){2}\.(?:jpe?g|png|webp)\b.*/i;

const DECORATION =
  /\.(?:svg|ico|cur)\b|(?<!\d\d)\.gif\b|(?<![a-z])(?:(?:fav)?icon|sprite|logo|button|thumb(?:nail)?|spinner)s?(?![a-z]|=(?:0|false|no)\b)|\/full\/!?(?:\d{1,2}|[1-3]\d\d)?,(?:\d{1,2}|[1-3]\d\d)?\//i;

/** Undefined for what by its address is a page's decoration or a thumbnail, unless the page shows it as it would a scan. */
export function pictureOf({ host, path, query }: Address, isShownAsScan = false): Picture | undefined {
  const place = path + query;
  if (!isShownAsScan && DECORATION.test(place)) return undefined;
  const tilePart = [...TILE_PARTS, ...(isShownAsScan ? [] : [BARE_TILE])].find((part) => part.test(place));
  return { id: host + (tilePart ? place.replace(tilePart, '') : place), tiled: tilePart !== undefined };
}
