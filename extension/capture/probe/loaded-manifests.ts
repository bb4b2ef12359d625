import type { Book, FoundPicture } from './adapter.ts';
import { listenTo } from './instances.ts';
import { watchTexts } from './loaded-texts.ts';
import { findCanvas, idOf, imageName, namesOf, readManifest } from './manifest.ts';
import type { Manifest } from './manifest.ts';

const MOST_MANIFESTS = 50;

/** Turns a viewer straight to one canvas of its manifest. */
export type Turn = (position: number, manifest: Manifest) => void;

let loaded: Manifest[] = [];
/** A service may call itself by another address than the manifest does, and viewers ask that one for tiles. */
const askedAs = new Map<string, Set<string>>();

/** It is read at once, since viewers rewrite what they have parsed. */
function note(json: unknown): void {
  const manifest = readManifest(json);
  if (manifest) loaded = [...loaded.filter(({ id }) => id !== manifest.id), manifest].slice(-MOST_MANIFESTS);
}

/** Keeps the manifests that the page itself parses, whichever way they came. */
export function watchManifests(): void {
  const { parse } = JSON;
  listenTo(JSON, 'parse', (_, __, json) => note(json));
  listenTo(
    Response.prototype,
    'json',
    (_, __, json) => void (json as Promise<unknown>).then(note).catch(console.debug),
  );
  listenTo(XMLHttpRequest.prototype, 'send', (request) => {
    if (request.responseType === 'json') request.addEventListener('load', () => note(request.response));
  });
  watchTexts(/\/info\.json$/, (url, text) => {
    const own = text.trimStart().startsWith('{') ? imageName(idOf(parse(text))) : '';
    if (own !== '') askedAs.set(own, (askedAs.get(own) ?? new Set<string>()).add(imageName(url)));
  });
}

/** How wide the manifests say that the image of this canvas is. */
export function imageWidthAt(index: number, canvasId: string): number {
  const same = loaded.flatMap(({ canvases }) => canvases[index] ?? []).filter(({ id }) => id === canvasId);
  return Math.max(0, ...same.map(({ imageWidth }) => imageWidth));
}

export function bookAt(manifest: Manifest, position: number, turn?: Turn): Book {
  return {
    id: manifest.id,
    position,
    count: manifest.canvases.length,
    label: (at) => manifest.canvases[at - 1]?.label ?? '',
    ...(turn && { turn: (to: number) => turn(to, manifest) }),
  };
}

/** The book in which this very picture is one canvas, as the address of its image proves. */
export function manifestBook(
  { key, kind }: Pick<FoundPicture, 'key' | 'kind'>,
  turn?: Turn,
  manifests = loaded,
): Book | undefined {
  const names = key === '' ? [] : namesOf(new URL(key, document.baseURI).href, kind === 'tiled');
  const aliases = names.map((name) => [...(askedAs.get(name) ?? [])]).filter((asked) => asked.length === 1);
  const found = findCanvas(manifests, [...names, ...aliases.flat()]);
  return found && bookAt(found.manifest, found.position, turn);
}
