import { scanPath } from './scan-server.ts';

/** The positions of a book, from 1. */
export const positions = (count) => Array.from({ length: count }, (_, at) => at + 1);
export const eachImage = ({ count }, html) => positions(count).map(html).join('');
export const padded = (number, digits = 4) => String(number).padStart(digits, '0');
export const thumbnail = (image, more = '') =>
  `<img src="${scanPath(image, 160, 112)}.jpg" width="60" ${more}>`;

/** The page's own query with something else in it, as an address or as a form's hidden fields. */
export const queryWith = ({ query }, more = {}) =>
  new URLSearchParams({ ...Object.fromEntries(query), ...more });
export const hiddenFields = ({ query }, without) =>
  [...query]
    .flatMap(([name, value]) =>
      name === without ? [] : `<input type="hidden" name="${name}" value="${value}">`,
    )
    .join('');

/** A page's list of its scans' addresses, without the ending, and of their sizes. */
export const scansScript = ({ count, server, pathOf, sizeOf }) =>
  `const scans = ${JSON.stringify([null, ...positions(count).map((image) => ({ url: server + pathOf(image), ...sizeOf(image) }))])};`;

/** The same page at another image, where a form or an address names that in the query. */
export function shownAt(shown, image) {
  const at = Math.min(shown.count, Math.max(1, Number(image ?? shown.image)));
  return { ...shown, image: at, base: shown.server + shown.pathOf(at) };
}

/** Defines `show(image)` for an OpenLayers map of Zoomify tiles. `layers` may add to those of an image. */
export const zoomifyMap = (shown, layers = '[tiles]') => `${scansScript(shown)}
  const map = new ol.Map({ target: 'viewer', controls: [] });
  function show(image) {
    const { url, width, height } = scans[image];
    const extent = [0, -height, width, 0];
    const projection = new ol.proj.Projection({ code: 'scan', units: 'pixels', extent });
    const source = new ol.source.Zoomify({ url: url + '/zoomify/', size: [width, height], tileSize: ${shown.tile}, projection });
    const tiles = new ol.layer.Tile({ source });
    map.getLayers().clear();
    for (const layer of ${layers}) map.addLayer(layer);
    map.setView(new ol.View({ projection }));
    map.getView().fit(extent);
    return { source, projection };
  }`;

/** Defines `draw(url)`, which paints a JPEG on the canvas `viewer` once it has come. */
export const DRAW_JPEG = `let wanted;
  const draw = (url) => Object.assign(wanted = new Image(), { src: url, onload() {
    if (this !== wanted) return;
    const pen = viewer.getContext('2d');
    pen.clearRect(0, 0, 600, 420);
    pen.drawImage(this, 0, 0, 600, 420);
  } });`;

/** Scans of this size are not waited on as previews. */
export const WHOLE_SIZE = [1601, 1103];
