import { readFileSync } from 'node:fs';
import * as z from 'zod';
import { imageNumber } from '../../../policy/image-number.ts';
import { NUMBERED_BY } from '../../../policy/numbered-by.ts';
import { TIERS } from '../../../policy/tier.ts';
import { jsonOf } from '../../platform/json.ts';
import { sidecarPath } from '../../research/image-names.ts';
import type { Research } from '../../research/research.ts';

const text = z.string().nullable().default(null);
const number = z.string().refine((each) => imageNumber(each) === each);

/** Of any format. `recordsetFacts`, `repo` and `superseded` are in those of format 3. */
const sidecar = z
  .object({
    recordset: z.string().regex(/^B\d{4,6}$/),
    image: number.nullable(),
    was: number.optional(),
    region: z
      .string()
      .regex(/^\d+(?:,\d+){3}$/)
      .nullable(),
    sha256: z.string(),
    width: z.int(),
    height: z.int(),
    source: z.looseObject({
      way: z.enum(['browser', 'download', 'inbox', 'file', 'page']),
      time: z.string(),
      url: z.string().optional(),
    }),
    numberedBy: z.enum(NUMBERED_BY).nullable().default(null),
    superseded: text,
    book: z.string(),
    ...{ archive: text, callNumber: text, place: text, years: text, folio: text, link: text },
    ...{ rights: text, statement: text },
    recordsetFacts: z
      .object({
        kind: z.enum(['book', 'documents']),
        url: text,
        count: z.int().nullable(),
        offset: z.int(),
        imageList: text,
      })
      .optional(),
    repo: z
      .object({ name: z.string(), url: z.string(), automation: z.enum(TIERS).nullable(), termsUrl: text })
      .nullish(),
  })
  .transform((read) => ({ ...read, number: read.image ?? read.was ?? '' }))
  .refine((read) => read.number !== '');

export type Sidecar = z.output<typeof sidecar>;

/** Undefined where the file at this stored path has none that can be read. */
export function readSidecar(research: Pick<Research, 'path'>, stored: string): Sidecar | undefined {
  try {
    return sidecar.safeParse(jsonOf(readFileSync(research.path(sidecarPath(stored)), 'utf8'))).data;
  } catch {
    return undefined;
  }
}
