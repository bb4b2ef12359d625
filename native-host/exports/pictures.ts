import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { regionAt } from '../../policy/region.ts';
import type { Region, Size } from '../../policy/region.ts';
import { cutoutsOfFind } from '../research/find-view.ts';
import type { FindPicture } from '../research/find-view.ts';
import { formatId } from '../research/ids.ts';
import { formatRegion } from '../research/images.ts';
import type { Image } from '../research/images.ts';
import type { Research } from '../research/research.ts';
import { decoding, imageKindOf, uprightJpeg } from '../scans/intake/decoding.ts';
import { sha256Of } from '../scans/intake/sha256.ts';

/** A file that goes with an export. */
export interface Picture extends Size {
  id: string;
  /** Relative to the export. It names the content, so a later export never needs to write over it. */
  name: string;
  kind: 'jpg' | 'png';
  bytes: number;
  md5: string;
}

/** A picture that shows a find, with the find's lines in its pixels. */
export interface Shown {
  picture: Picture;
  area: Region | undefined;
}

export const mimeOf = ({ kind }: Picture): string => (kind === 'jpg' ? 'image/jpeg' : 'image/png');

/** Gathers the pictures of an export in a folder, each once. */
export class Pictures {
  readonly all = new Map<string, Picture>();
  readonly #research: Research;
  readonly #dir: string;

  constructor(research: Research, dir: string) {
    this.#research = research;
    this.#dir = dir;
  }

  /** None if the scan's file is at fault. */
  async of(find: FindPicture): Promise<Shown[]> {
    const shown: Shown[] = [];
    for (const { image, area } of cutoutsOfFind(this.#research, find)) {
      const picture = await this.#scan(image);
      if (picture) shown.push({ picture, area });
    }
    return shown;
  }

  /** The lines alone, for programs that know no regions. */
  async crop(id: string, { picture, area }: Shown): Promise<Picture | undefined> {
    if (!area) return undefined;
    const bytes = await decoding(readFileSync(join(this.#dir, picture.name)), {}, (image, size) => {
      const { x: left, y: top, width, height } = regionAt(size, picture, area);
      return image
        .extract({ left, top, width, height })
        .flatten({ background: 'white' })
        .jpeg({ quality: 92 })
        .toBuffer();
    });
    return this.#add(
      `${id}L`,
      `${id}.${sha256Of(picture.name + formatRegion(area)).slice(0, 6)}`,
      bytes,
      area,
    );
  }

  /** Byte for byte where it is an upright JPEG or PNG. Genealogy programs read little else, and turn nothing. */
  async #scan(image: Image): Promise<Picture | undefined> {
    const id = `M${String(image.id).padStart(4, '0')}`;
    const known = this.all.get(id);
    if (known) return known;
    const filed = await readFile(this.#research.path(image.path)).catch(() => undefined);
    if (!filed || sha256Of(filed) !== image.sha256) return undefined;
    const { orientation = 1 } = await decoding(filed, {}, (opened) => opened.metadata());
    const bytes =
      orientation === 1 && ['jpg', 'png'].includes(imageKindOf(filed)) ? filed : await uprightJpeg(filed);
    return this.#add(
      id,
      `${formatId('B', image.book)}-${image.number}.${image.sha256.slice(0, 6)}`,
      bytes,
      image,
    );
  }

  #add(id: string, stem: string, bytes: Buffer, { width, height }: Size): Picture {
    const kind = imageKindOf(bytes) === 'png' ? 'png' : 'jpg';
    const md5 = createHash('md5').update(bytes).digest('hex');
    const picture = {
      id,
      name: `pictures/${stem}.${kind}`,
      kind,
      bytes: bytes.length,
      md5,
      width,
      height,
    } as const;
    const path = join(this.#dir, picture.name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, bytes, { flush: true });
    this.all.set(id, picture);
    return picture;
  }
}
