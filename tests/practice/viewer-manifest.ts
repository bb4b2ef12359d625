import { scanPath, send } from './scan-server.ts';

const context = (api, version) => `http://iiif.io/api/${api}/${version}/context.json`;

/** The address of the manifest for a page of `mountViewer`. Its query may say `paged`, and `presentation=3`. */
export const manifestPath = ({ query, width, height, count }) =>
  `/manifests/${width}x${height}/${count}/${query.get('wide') ?? 0}/${query.get('presentation') ?? 2}${query.has('paged') ? '-paged' : ''}.json`;

/** As in real books, a label is no position: the covers come first. */
const labelOf = (image) =>
  image < 3 ? `Cover ${'AB'[image - 1]}` : `fol. ${(image - 1) >> 1}${'vr'[image % 2]}`;

function version2(id, pages, paged) {
  const canvases = pages.map(({ canvas, label, service, size }) => {
    const resource = {
      ...{ '@id': `${service['@id']}/full/full/0/default.jpg`, '@type': 'dctypes:Image' },
      ...{ format: 'image/jpeg', ...size, service },
    };
    const images = [{ '@type': 'oa:Annotation', motivation: 'sc:painting', on: canvas, resource }];
    return { '@id': canvas, '@type': 'sc:Canvas', label, ...size, images };
  });
  const viewingHint = paged ? 'paged' : 'individuals';
  return {
    ...{ '@context': context('presentation', 2), '@id': id, '@type': 'sc:Manifest' },
    ...{ label: 'Baptisms', metadata: [{ label: 'Parish', value: 'Lhota' }], viewingHint },
    sequences: [{ '@id': `${id}/sequence`, '@type': 'sc:Sequence', viewingHint, canvases }],
  };
}

function version3(id, pages, paged) {
  const items = pages.map(({ canvas, label, service, size }) => {
    const body = {
      ...{ id: `${service['@id']}/full/full/0/default.jpg`, type: 'Image', format: 'image/jpeg', ...size },
      service: [{ '@id': service['@id'], '@type': 'ImageService2', profile: service.profile }],
    };
    const painting = {
      id: `${canvas}/image`,
      type: 'Annotation',
      motivation: 'painting',
      target: canvas,
      body,
    };
    const page = { id: `${canvas}/page`, type: 'AnnotationPage', items: [painting] };
    return { id: canvas, type: 'Canvas', label: { none: [label] }, ...size, items: [page] };
  });
  return {
    ...{ '@context': context('presentation', 3), id, type: 'Manifest', label: { en: ['Baptisms'] } },
    ...{ behavior: [paged ? 'paged' : 'individuals'], items },
  };
}

export function manifestOf(
  origin,
  { width, height, count, version, wide = 0, paged = false, path = '/manifest' },
) {
  const pages = Array.from({ length: count }, (_, at) => {
    const size = { width: at + 1 === wide ? 2 * width : width, height };
    const service = {
      '@context': context('image', 2),
      '@id': `${origin}${scanPath(at + 1, size.width, height)}/iiif`,
      profile: 'http://iiif.io/api/image/2/level2.json',
    };
    return { canvas: `${origin}/canvas/${at + 1}`, label: labelOf(at + 1), service, size };
  });
  return (version === 2 ? version2 : version3)(origin + path, pages, paged);
}

export function mountManifests(archive) {
  const address = /^\/manifests\/(\d+)x(\d+)\/(\d+)\/(\d+)\/([23])(-paged)?\.json$/;
  archive.route(null, address, (request, response, [path, ...found]) => {
    const [width, height, count, wide, version] = found.map(Number);
    const origin = `${request.socket.encrypted ? 'https' : 'http'}://${request.headers.host}`;
    const manifest = manifestOf(origin, {
      width,
      height,
      count,
      wide,
      version,
      paged: found[5] !== undefined,
      path,
    });
    send(response, 'application/json', JSON.stringify(manifest), { 'access-control-allow-origin': '*' });
  });
}
