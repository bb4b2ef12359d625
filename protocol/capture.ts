import * as z from 'zod';
import { DETAILS } from '../policy/detail.ts';

const pixels = z.int().min(0).max(1_000_000);
export const size = z.object({ width: pixels, height: pixels });
export const region = size.extend({ x: pixels, y: pixels });
export const level = size.extend({ tileWidth: pixels.min(1), tileHeight: pixels.min(1) });

export const captureOrder = z.object({
  /** The address of the image, or with `turn` that of its book. */
  url: z.string(),
  /** Turn the book's viewer to `position`. */
  turn: z.boolean(),
  number: z.string(),
  /** Where the viewer must stand, counting from 1, if it says where it stands. */
  position: z.int().nullable(),
  detail: z.enum(DETAILS),
  highestDetail: z.enum(DETAILS),
  region: region.optional(),
  raiseWindow: z.boolean(),
});
export type CaptureOrder = z.infer<typeof captureOrder>;

/** A tile, or the whole image. Its bytes travel ahead, under the same index. */
const piece = z.object({ url: z.string(), column: pixels, row: pixels, x: pixels, y: pixels });
export type Piece = z.infer<typeof piece>;

export const captured = z.object({
  tabId: z.number(),
  pageUrl: z.string(),
  viewer: z.string(),
  pieces: z.array(piece).min(1),
  tiling: z
    .object({
      level,
      levelIndex: z.int(),
      levels: z.int(),
      original: size,
      area: region,
      detail: z.enum(DETAILS),
    })
    .optional(),
});
export type Captured = z.infer<typeof captured>;

export const progress = z.object({
  stage: z.enum(['opening', 'waiting', 'unpainted', 'tiles']),
  done: z.int(),
  total: z.int(),
});
export type Progress = z.infer<typeof progress>;

export const bookPages = z.object({
  viewer: z.string(),
  position: z.int(),
  pages: z.array(z.object({ position: z.int(), label: z.string() })),
});
export type BookPages = z.infer<typeof bookPages>;

/** Bytes travel as base64, in parts that fit the 1 MB which a host may send to the browser. */
export const PART_LENGTH = 900_000;
export const part = z.object({ index: z.int().min(0), base64: z.string() });
