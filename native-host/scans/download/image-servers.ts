import * as z from 'zod';
import { DAY_MS } from '../../../policy/pace.ts';
import type { Research } from '../../research/research.ts';
import { SIZE_FORMS } from './iiif-image.ts';
import type { ImageInfo, SizeForm } from './iiif-image.ts';

/** After that a server is asked again, in case it has come to give more. */
const GOOD_FOR_MS = 7 * DAY_MS;

const stored = z.object({
  since: z.number(),
  /** The first form that it does not refuse. */
  form: z.enum(SIZE_FORMS),
  /** The last image came only at a smaller size than that. */
  gaveLess: z.boolean(),
  version: z.literal([1, 2, 3]).optional(),
  level: z.number().optional(),
  limits: z.object({ width: z.number(), height: z.number(), area: z.number() }).optional(),
});

/** What holds for all of a server's images, so that each need not be asked about, or refused, anew. */
export type ImageServer = z.output<typeof stored>;

const keyOf = (origin: string): string => `imageServer ${origin}`;

export function knownServer(research: Research, origin: string): ImageServer | undefined {
  const server = stored.safeParse(research.meta(keyOf(origin))).data;
  return server && research.machine.wall() - server.since < GOOD_FOR_MS ? server : undefined;
}

/** One scan may be too large for a server, as a fold-out is. Only after two in a row is it asked for less. */
export function noteServed(research: Research, origin: string, info: ImageInfo, served: SizeForm): void {
  const known = knownServer(research, origin);
  const before = known?.form ?? 'largest';
  const isLater = SIZE_FORMS.indexOf(served) > SIZE_FORMS.indexOf(before);
  const gaveLess = isLater && (served === 'readable' || served === 'small') && !known?.gaveLess;
  const server: ImageServer = {
    since: known?.since ?? research.machine.wall(),
    form: isLater && !gaveLess ? served : before,
    gaveLess,
    version: info.version,
    level: info.level,
    limits: info.limits,
  };
  if (JSON.stringify(server) !== JSON.stringify(known)) research.setMeta(keyOf(origin), server);
}
