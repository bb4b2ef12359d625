import { scan } from './scans.ts';

export const PAGE = { width: 600, height: 400 };

/** Page `number` as the book's server gives it, by default at its whole size. */
export function pageJpeg(number, width = PAGE.width) {
  return scan(Number(number), PAGE.width, PAGE.height).jpeg(width);
}

/**
 * A book under `https://host/manifest`, with a strict image server: it refuses a size beyond its
 * limits, and a spelling of the other version. The same pages are plain files under `/scans/N.jpg`.
 */
export function serveIiifBook(
  archive,
  host,
  { presentation = 3, image = 3, pages = 30, limits = () => ({}) } = {},
) {
  const context = (api, version) => `http://iiif.io/api/${api}/${version}/context.json`;
  const serviceOf = (page) => {
    const id = `https://${host}/iiif/p${page}`;
    if (image === 3) return { '@context': context('image', 3), id, type: 'ImageService3', profile: 'level1' };
    return { '@context': context('image', 2), '@id': id, profile: 'http://iiif.io/api/image/2/level1.json' };
  };
  const canvases = Array.from({ length: pages }, (_, index) => {
    const [label, service] = [`fol. ${index + 1}`, serviceOf(index + 1)];
    const preview = `https://${host}/previews/${index + 1}.jpg`;
    if (presentation === 2) return { label, images: [{ resource: { '@id': preview, ...PAGE, service } }] };
    const body = { id: preview, type: 'Image', ...PAGE, service: [service] };
    return {
      type: 'Canvas',
      label: { none: [label] },
      items: [{ items: [{ motivation: 'painting', body }] }],
    };
  });
  const manifest =
    presentation === 2
      ? { '@context': context('presentation', 2), '@type': 'sc:Manifest', sequences: [{ canvases }] }
      : { '@context': context('presentation', 3), type: 'Manifest', items: canvases };

  const json = (response, body) =>
    response.writeHead(200, { 'content-type': 'application/ld+json' }).end(JSON.stringify(body));
  const jpeg = async (response, ...page) => {
    const bytes = await pageJpeg(...page);
    response.writeHead(200, { 'content-type': 'image/jpeg' }).end(bytes);
  };
  archive.route(host, /^\/manifest$/, (request, response) => json(response, manifest));
  archive.route(host, /^\/scans\/(\d+)\.jpg$/, (request, response, [, page]) => jpeg(response, page));
  archive.route(host, /^\/iiif\/p(\d+)\/info\.json$/, (request, response, [, page]) => {
    const service = serviceOf(page);
    const stated = image === 3 ? limits(Number(page)) : { profile: [service.profile, limits(Number(page))] };
    json(response, { ...service, ...PAGE, ...stated });
  });
  archive.route(
    host,
    /^\/iiif\/p(\d+)\/full\/([^/]+)\/0\/default\.jpg$/,
    (request, response, [, page, size]) => {
      const { maxWidth = Infinity, maxHeight = maxWidth, maxArea = Infinity } = limits(Number(page));
      const shape = PAGE.width / PAGE.height;
      const most = Math.floor(Math.min(PAGE.width, maxWidth, maxHeight * shape, Math.sqrt(maxArea * shape)));
      const width = size === 'max' ? most : size === 'full' && image === 2 ? PAGE.width : parseInt(size);
      return width <= most ? jpeg(response, page, width) : response.writeHead(400).end();
    },
  );
  return manifest;
}
