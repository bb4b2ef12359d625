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

/** What holds for all of a book's images on one server, so that each need not be asked about, or refused, anew. */
export type ImageServer = z.output<typeof stored>;

/** An archive may give less of one book than of the others, as for a younger one. */
interface Scope {
  origin: string;
  book: number | undefined;
}

const keyOf = ({ origin, book = 0 }: Scope): string => `imageServer ${book} ${origin}`;

export function knownServer(research: Research, scope: Scope): ImageServer | undefined {
  const server = stored.safeParse(research.meta(keyOf(scope))).data;
  return server && research.machine.wall() - server.since < GOOD_FOR_MS ? server : undefined;
}

/** One scan may be too large for a server, as a fold-out is. Only after two in a row is it asked for less. */
export function noteServed(research: Research, scope: Scope, info: ImageInfo, served: SizeForm): void {
  const known = knownServer(research, scope);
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
  if (JSON.stringify(server) !== JSON.stringify(known)) research.setMeta(keyOf(scope), server);
}
