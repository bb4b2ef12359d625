import type { Cell, Level } from '../../../policy/detail.ts';

const TILES_A_GROUP = 256;

const columnsOf = ({ width, tileWidth }: Level): number => Math.ceil(width / tileWidth);
const tilesIn = (levels: readonly Level[]): number =>
  levels.reduce((sum, level) => sum + columnsOf(level) * Math.ceil(level.height / level.tileHeight), 0);

/** The levels that an `ImageProperties.xml` describes, from the smallest. None, if it is something else. */
export function zoomifyLevels(xml: string): Level[] {
  const [fullWidth = 0, fullHeight = 0, tile = 0, count] = ['WIDTH', 'HEIGHT', 'TILESIZE', 'NUMTILES'].map(
    (name) => Number(new RegExp(`\\b${name}\\s*=\\s*["'](\\d{1,7})["']`, 'i').exec(xml)?.[1] ?? 0),
  );
  if (fullWidth * fullHeight * tile === 0) return [];
  const halving = (round: (length: number) => number): Level[] => {
    const levels: Level[] = [];
    for (let scale = 1; ; scale *= 2) {
      const [width, height] = [Math.max(1, round(fullWidth / scale)), Math.max(1, round(fullHeight / scale))];
      levels.unshift({ width, height, tileWidth: tile, tileHeight: tile, overlap: 0 });
      if (width <= tile && height <= tile) return levels;
    }
  };
  // Converters round in either direction, and only the count of tiles tells which.
  const [down, up] = [halving(Math.floor), halving(Math.ceil)];
  return tilesIn(down) !== count && tilesIn(up) === count ? up : down;
}

/** A tile's path within the image's folder, without its ending. */
export function zoomifyTile(levels: readonly Level[], level: number, { column, row }: Cell): string {
  const own = levels[level];
  const index = tilesIn(levels.slice(0, level)) + (own ? row * columnsOf(own) : 0) + column;
  return `TileGroup${Math.floor(index / TILES_A_GROUP)}/${level}-${column}-${row}`;
}
