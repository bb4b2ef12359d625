import * as z from 'zod';
import { DETAILS } from '../policy/detail.ts';

const pixels = z.int().min(0).max(1_000_000);
export const size = z.object({ width: pixels, height: pixels });
const region = size.extend({ x: pixels, y: pixels });
const length = z.number().min(0).max(1_000_000);
const regionWish = z.object({
  ...{ x: length, y: length, width: length, height: length },
  perCent: z.boolean().optional(),
  countedIn: size.optional(),
});
export const level = size.extend({
  tileWidth: pixels.min(1),
  tileHeight: pixels.min(1),
  overlap: pixels.max(256),
});

export const bookOrder = z.object({
  /** The address of the book's viewer. */
  url: z.string(),
  /** Names the book on this computer, so that its tab is found again. */
  book: z.string().optional(),
  /** How many images it has, by its record. */
  count: z.int().optional(),
  raiseWindow: z.boolean(),
});
export type BookOrder = z.infer<typeof bookOrder>;

export const captureOrder = bookOrder.extend({
  /** The address is the book's, and its viewer is to be turned. Otherwise it is the image's own. */
  turn: z.boolean(),
  number: z.string(),
  /** Where the viewer must stand, counting from 1, if it says where it stands. */
  position: z.int(),
  /** A save into a folder has none. */
  recordset: z.string().optional(),
  detail: z.enum(DETAILS),
  highestDetail: z.enum(DETAILS),
  region: regionWish.optional(),
});
export type CaptureOrder = z.infer<typeof captureOrder>;

const tiling = z.object({
  level,
  levelIndex: z.int(),
  levels: z.int(),
  original: size,
  /** What is saved, in the level's pixels. Its tiles came as pieces, row by row. */
  area: region,
});
export type Tiling = z.infer<typeof tiling>;

export const captured = z.object({
  tabId: z.number(),
  pageUrl: z.string(),
  /** Of a tiled scan, the address of its first tile. */
  imageUrl: z.string(),
  viewer: z.string(),
  tiling: tiling.optional(),
  /** The viewer or page gave the ordered position for this very picture. */
  positioned: z.boolean(),
  /** It is not the picture that the ordered address brought, so that address says nothing of its number. */
  pagedAway: z.boolean().default(false),
});
export type Captured = z.infer<typeof captured>;

export const progress = z.object({
  stage: z.enum(['opening', 'turning', 'waiting', 'unpainted', 'tiles']),
  done: z.int(),
  total: z.int(),
});
export type Progress = z.infer<typeof progress>;

/** A counter by which no image is picked: it may count printed page numbers, or only a part of the book. */
const doubt = z.object({ counts: z.enum(['printed', 'part']), total: z.int() });
export type Doubt = z.infer<typeof doubt>;

export const bookPages = z.object({
  viewer: z.string(),
  position: z.int(),
  labels: z.array(z.string()),
  doubt: doubt.optional(),
});
export type BookPages = z.infer<typeof bookPages>;

/** Bytes travel as base64, in parts that fit the 1 MB which a host may send to the browser. */
const PART_LENGTH = 900_000;
/** A part of one piece: of a tile, or of the whole image. */
export const part = z.object({ piece: z.int().min(0), base64: z.string() });

/** A part of a file that a tab is to download. */
export const downloadPart = z.object({
  tabId: z.number(),
  name: z.string(),
  base64: z.string(),
  index: z.int(),
  last: z.boolean(),
});
export type DownloadPart = z.infer<typeof downloadPart>;

export function partsOf(base64: string): string[] {
  const count = Math.max(1, Math.ceil(base64.length / PART_LENGTH));
  return Array.from({ length: count }, (_, at) => base64.slice(at * PART_LENGTH, (at + 1) * PART_LENGTH));
}
