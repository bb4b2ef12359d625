import { scan } from './scans.ts';
import { tiledScan, wholeScan } from './viewers.ts';

/** Six tiles, with an inner seam each way and odd edges, since three a second are slow. */
export const SMALL = 'size=1301x903';
export const smallScan = (image) => scan(image, 1301, 903);

const whole = (title, name, viewer, query = '') => ({ title, name, viewer, query, scanOf: wholeScan });

function tiled(title, name, viewer, query = '', scanOf = smallScan) {
  return {
    title,
    name,
    viewer,
    query: scanOf === smallScan ? `${query}&${SMALL}` : query,
    scanOf,
    tiled: true,
  };
}

const osd = (title, ...more) => tiled(`OpenSeadragon ${title}`, 'osd', 'OpenSeadragon', ...more);

/** Each save has a number of its own, and a benchmark makes many. */
const LONG_BOOK = 'count=400';

/** The other site that two of them have in a frame. */
export const FRAMED_HOST = 'viewer-host.example';

/** Every practice viewer that shows one scan, with the name that a save gives it. HOST is the book's. */
export const VIEWER_CASES = [
  whole('an <img> among a logo and thumbnails', 'img', 'image'),
  whole('a CSS background', 'background', 'background'),
  whole('a blob', 'blob', 'blob'),
  whole('a blob that a worker fetched', 'worker', 'blob'),
  whole('a JPEG drawn on a canvas', 'canvas', 'canvas'),
  whole('a canvas drawn from another origin without CORS', 'canvas', 'canvas', 'from=images.HOST'),
  whole('a canvas drawn frame by frame', 'animated', 'canvas'),
  whole('a fetched bitmap drawn on a canvas', 'bitmap', 'canvas'),
  whole('OpenLayers with one image', 'ol-image', 'canvas'),
  whole('OpenSeadragon with one image', 'osd', 'OpenSeadragon', 'source=image&size=2000x1400'),
  whole('a slider in a frame', 'frame', 'image'),
  whole('a slider in a frame of another site', 'frame', 'image', `in=${FRAMED_HOST}`),
  whole('a preview that is later swapped for the scan', 'preview', 'image'),
  whole('an image under a .php name', 'php', 'image'),
  whole('an image beside a list of pages', 'img-book', 'image'),
  osd('6, DeepZoom from another origin without CORS', 'from=images.HOST'),
  osd('6, IIIF', 'source=iiif'),
  osd('6, IIPImage', 'source=iip'),
  osd('6, Zoomify', 'source=zoomify'),
  osd('6, bundled with no global', 'lib=osd-bundled'),
  osd('2, DeepZoom', 'lib=osd2'),
  osd('2, IIIF', 'lib=osd2&source=iiif'),
  osd('2, Zoomify', 'lib=osd2&source=zoomify&tile=256&size=801x403', (image) => scan(image, 801, 403)),
  osd('2, IIPImage', 'lib=osd2&source=iip-deepzoom'),
  tiled('OpenSeadragon with a sequence', 'osd-book', 'OpenSeadragon', LONG_BOOK),
  tiled('OpenSeadragon in a frame of another site', 'frame', 'OpenSeadragon', `of=osd&in=${FRAMED_HOST}`),
  tiled('OpenLayers, Zoomify', 'openlayers', 'OpenLayers'),
  tiled('Leaflet', 'leaflet', 'Leaflet'),
  tiled('Mirador', 'mirador', 'Mirador', LONG_BOOK, tiledScan),
];
