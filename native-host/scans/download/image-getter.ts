import type { Size } from '../../../policy/detail.ts';
import { StromError } from '../../../protocol/errors.ts';
import { PossibleBan } from '../../admission/guarded-get.ts';
import { BadStatus } from '../../net/failures.ts';
import { MB } from '../../net/receive.ts';
import { isRecord, jsonOf } from '../../platform/json.ts';
import { decodeText } from '../../platform/text.ts';
import type { Caller } from '../../research/caller.ts';
import { typedAddress } from '../../research/input.ts';
import { imageAddress, imageInfoOf, serviceBehind, SIZE_FORMS, sizesOnOffer } from './iiif-image.ts';
import type { ImageInfo, SizeForm } from './iiif-image.ts';
import { knownServer, noteServed } from './image-servers.ts';
import type { ImageServer } from './image-servers.ts';
import { AS_JSON, download } from './stored-answer.ts';
import type { StoredAnswer } from './stored-answer.ts';
import type { Target } from './target.ts';

const AS_IMAGE = {
  kind: 'image',
  accept: 'image/jpeg, image/png, image/tiff, image/*;q=0.8, */*;q=0.1',
} as const;
/** How image servers answer a size that they do not give. */
const SIZE_REFUSED = [400, 403, 404, 413, 501];

export interface ImageAnswer extends StoredAnswer {
  /** How large the archive says that the scan is. A server may give less, whatever it is asked for. */
  stated?: Size | undefined;
}

interface Choice {
  form: SizeForm;
  address: string;
}

/** Gives the server's refusal in place of throwing it. */
async function orRefusal<Answer>(request: Promise<Answer>): Promise<Answer | BadStatus> {
  return request.catch((error: unknown) => {
    if (error instanceof BadStatus && SIZE_REFUSED.includes(error.status)) return error;
    throw error;
  });
}

async function readInfo(caller: Caller, service: string): Promise<ImageInfo | StromError> {
  const wish = { ...AS_JSON, oneOfSeveral: true };
  const answer = await orRefusal(download(caller, `${service}/info.json`, wish, MB));
  if (answer instanceof BadStatus) return answer;
  answer.drop();
  const info = jsonOf(decodeText(answer.bytes).text);
  if (isRecord(info)) return imageInfoOf(info);
  return new StromError('bad-source', `${service}/info.json describes no IIIF image.`, 'Check the address.');
}

/** Version 3 keeps `max` within its limits by itself. An older server's limits are read once. */
function withoutAsking(said: ImageInfo, server: ImageServer | undefined): ImageInfo | undefined {
  // That form spells the image's size out, which a manifest often has wrong.
  if (server?.form === 'exact') return undefined;
  if (said.version === 3) return { ...said, level: server?.level ?? said.level };
  if (!said.limits && !server) return undefined;
  const { version, level, limits } = said.limits || !server ? said : server;
  const info = { ...said, version, level, limits };
  return limits && version !== 3 && (!said.size || level === 0) ? undefined : info;
}

/** The size of a page that is a part of its image, where the part is named in pixels. */
function sizeOfRegion(region: string): Size | undefined {
  const [, , width, height] = /^[\d,]+$/.test(region) ? region.split(',').map(Number) : [];
  return width && height ? { width, height } : undefined;
}

/** What to ask for, the largest first, without the forms that the server is known to refuse. */
function choicesFor({ url, region }: Target, info: ImageInfo, from: SizeForm = 'largest'): Choice[] {
  const sizes = sizesOnOffer(region ? { ...info, size: sizeOfRegion(region), sizes: [] } : info);
  const all = SIZE_FORMS.flatMap((form) =>
    sizes[form] === undefined ? [] : { form, address: imageAddress(url, info, sizes[form], region) },
  );
  const rest = all.filter(({ form }) => SIZE_FORMS.indexOf(form) >= SIZE_FORMS.indexOf(from));
  // A small scan has none of the small forms.
  return rest.length > 0 ? rest : all;
}

const banAmong = (errors: Iterable<unknown>): PossibleBan | undefined =>
  [...errors].find((error) => error instanceof PossibleBan);

/** Asks for the largest size, and after a refusal for the next that the server offers. `refused` gathers those. */
async function largestOnOffer(
  caller: Caller,
  target: Target,
  said: ImageInfo,
  refused: Map<string, StromError>,
  book: number | undefined,
): Promise<ImageAnswer | undefined> {
  const research = caller.research();
  const { url, region } = target;
  const scope = { origin: typedAddress(url).origin, book };
  const server = knownServer(research, scope);
  async function firstOf(choices: Choice[], info: ImageInfo, size?: Size): Promise<ImageAnswer | undefined> {
    for (const { form, address } of choices) {
      if (refused.has(address)) continue;
      const answer = await orRefusal(download(caller, address, { ...AS_IMAGE, oneOfSeveral: true }));
      if (answer instanceof BadStatus) refused.set(address, answer);
      else {
        noteServed(research, scope, info, form);
        return { ...answer, stated: region ? sizeOfRegion(region) : (size ?? target.stated) };
      }
    }
    return undefined;
  }

  // An address that the archive gave whole is asked for as it is.
  const supposed = withoutAsking(said, server) ?? (target.service || server ? undefined : said);
  const first = supposed && (await firstOf(choicesFor(target, supposed, server?.form).slice(0, 1), supposed));
  if (first) return first;

  const own = await readInfo(caller, url);
  if (!(own instanceof StromError)) {
    const info = { ...own, version: own.version ?? said.version, size: own.size ?? said.size };
    return firstOf(choicesFor(target, info, server?.form), info, own.size);
  }
  // A server may keep its descriptions to itself. If it refuses the image in the same way, it lacks it or bans us.
  const isAlike =
    refused.size > 0 && own instanceof PossibleBan === (banAmong(refused.values()) !== undefined);
  const tries = isAlike ? 0 : own instanceof PossibleBan || refused.size > 0 ? 2 : 1;
  refused.set(`${url}/info.json`, own);
  return firstOf(choicesFor(target, said, server?.form).slice(0, tries), said);
}

/** Gets an image with as few requests as will do. A 403 rests the site only if no size of the image comes. */
export async function getImage(caller: Caller, target: Target, book?: number): Promise<ImageAnswer> {
  const behind = target.service ? { url: target.url, service: target.service } : serviceBehind(target.url);
  if (!behind) return { ...(await download(caller, target.url, AS_IMAGE)), stated: target.stated };

  const refused = new Map<string, StromError>();
  const ofService = { ...target, url: behind.url };
  const outcome = await largestOnOffer(caller, ofService, behind.service, refused, book).catch(
    (error: unknown) => {
      const isServers = error instanceof StromError && ['http-status', 'unreachable'].includes(error.code);
      throw (isServers ? banAmong(refused.values())?.rest() : undefined) ?? error;
    },
  );
  if (outcome) return outcome;
  const [refusal = new StromError('bad-source', `${behind.url} offers no size.`, 'Check the address.')] =
    refused.values();
  throw banAmong(refused.values())?.rest() ?? refusal;
}
