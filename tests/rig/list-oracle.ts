import { selectAll, selectOne } from 'css-select';
import { parseDocument } from 'htmlparser2';
import manifesto from 'manifesto.js';

// What a manifest or METS file holds, read with nothing of the product. Each page is the addresses by which its
// image may be asked for, and has none where it has no image on the web. What is no book has no pages.

const onTheWeb = (urls) =>
  urls.filter((url) => /^https?:\/\//.test(url ?? '')).map((url) => new URL(url).href);

/** By manifesto, the library with which Mirador and Universal Viewer read manifests. */
export function manifestPages(text) {
  const manifest = manifesto.parseManifest(JSON.parse(text));
  if (!manifest?.isManifest()) return [];
  return (manifest.getSequences()[0]?.getCanvases() ?? []).map((canvas) => {
    const bodies = [
      ...canvas.getImages().map((painting) => painting.getResource()),
      ...canvas.getContent().flatMap((painting) => painting.getBody()),
    ];
    const images = bodies
      .map(
        (body) =>
          ['source', 'full', 'default'].map((name) => body.getProperty(name)).find(Boolean) ?? body.__jsonld,
      )
      .filter((body) => /image/i.test(body?.type ?? body?.['@type'] ?? body?.format ?? 'image'))
      .map((body) => new manifesto.Resource(body, {}));
    const [image] = images;
    return image ? onTheWeb([image.id, ...image.getServices().map(({ id }) => id)]) : [];
  });
}

/** By the rules of the DFG-Viewer's profile, with another XML parser than the product's. */
export function metsPages(text) {
  const plain = text.replace(/(<\/?)\w+:/g, '$1').replace(/\s\w+:href=/g, ' href=');
  const document = parseDocument(plain, { xmlMode: true });
  const options = { xmlMode: true };
  if (selectAll('mets', document, options).length !== 1) return [];
  const files = new Map(
    selectAll('fileGrp > file', document, options).map((file) => [file.attribs.ID, file]),
  );
  const pages = selectAll('structMap[TYPE="physical" i] > div > div', document, options);
  return pages
    .toSorted((one, other) => (one.attribs.ORDER ?? 0) - (other.attribs.ORDER ?? 0))
    .map((page) => {
      const images = selectAll('[FILEID]', page, options)
        .flatMap(({ attribs }) => files.get(attribs.FILEID) ?? [])
        .filter(({ attribs }) => /^image\/|iiif$|^unknown$/.test(attribs.MIMETYPE ?? 'unknown'))
        .map((file) => ({
          use: file.parent.attribs.USE,
          urls: onTheWeb([selectOne('FLocat', file, options)?.attribs.href?.trim()]),
        }))
        .filter(({ use, urls }) => urls.length > 0 && !/THUMB|TEASER/i.test(use));
      const best = ['MAX', 'ORIGINAL', 'DEFAULT'].flatMap((name) => images.filter(({ use }) => use === name));
      return (best[0] ?? images[0])?.urls ?? [];
    });
}
