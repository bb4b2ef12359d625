import openSeadragon from 'openseadragon/build/openseadragon/openseadragon.min.js?raw';
import { sendPage } from './archive.ts';
import { mountScanServer, scanPath, send } from './scan-server.ts';
import { scan } from './scans.ts';

/** What `/viewer/img/N` and the other viewers of whole images show. */
export const wholeScan = (image) => scan(image, 2000, 1400);
/** What `/viewer/osd/N` and the other tiled viewers show. Its size is odd, so that edge tiles are too. */
export const tiledScan = (image) => scan(image, 1901, 1303);

const STYLE = `<style>
  body { margin: 0; font: 15px system-ui; background: #f4f1ea }
  header { display: flex; gap: 1em; align-items: center; padding: 6px 12px; background: #3b2f2f; color: white }
  #viewer { position: relative; width: 600px; height: 420px; margin: 8px 12px; background-color: #222 }
  nav { margin: 0 12px }
</style>`;

export function archivePage(body) {
  return `<title>Register of baptisms</title>${STYLE}
    <header><img src="${scanPath(999, 400, 120)}.jpg" width="120" alt="">Practice archive</header>${body}`;
}

/**
 * Serves a viewer's page as `/viewer/<name>/<image>`. The query may give the scan's `size` (`6100x1300`),
 * the `tile` size, the `count` of images in the book, `from`, the host that serves the images, and `wide`,
 * an image that is a fold-out of twice the width.
 */
export function mountViewer(archive, name, usualScan, body) {
  archive.route(
    null,
    new RegExp(String.raw`^/viewer/${name}/(\d+)(?:\?|$)`),
    (request, response, [, number]) => {
      const query = new URL(request.url, 'http://archive').searchParams;
      const usual = usualScan(0);
      const [width, height] = query.get('size')?.split('x').map(Number) ?? [usual.width, usual.height];
      const tile = Number(query.get('tile') ?? 512);
      const server = query.has('from') ? `//${query.get('from')}` : '';
      const sizeOf = (image) => ({ width: String(image) === query.get('wide') ? 2 * width : width, height });
      const pathOf = (image) => scanPath(image, sizeOf(image).width, height, tile);
      const [image, count] = [Number(number), Number(query.get('count') ?? 300)];
      const shown = { image, count, width, height, tile, server, query, path: pathOf(image), pathOf, sizeOf };
      sendPage(
        response,
        archivePage(body({ ...shown, base: server + shown.path, folder: server + pathOf('') })),
      );
    },
  );
}

export function mountScript(archive, name, text) {
  archive.route(null, new RegExp(`^/lib/${name}$`), (request, response) =>
    send(response, name.endsWith('.css') ? 'text/css' : 'text/javascript; charset=utf-8', text(), {
      'cache-control': 'max-age=3600',
    }),
  );
}

const TILE_SOURCES = {
  deepzoom: ({ base }) => `${base}.dzi`,
  iiif: ({ base }) => `${base}/iiif/info.json`,
  zoomify: ({ base, width, height, tile }) => ({
    ...{ type: 'zoomifytileservice', width, height, tileSize: tile, tilesUrl: `${base}/zoomify/` },
  }),
  iip: ({ server, path }) => ({ iipsrv: `${server}/iipsrv.fcgi`, image: path }),
  'iip-deepzoom': ({ server, path }) => `${server}/iipsrv.fcgi?DeepZoom=${path}.dzi`,
  image: ({ base }) => ({ type: 'image', url: `${base}.jpg` }),
};

/** The query's `source` names the kind of tiles, and `lib` another build of OpenSeadragon. */
function openSeadragonPage({ query }, options) {
  return `<div id="viewer"></div><script src="/lib/${query.get('lib') ?? 'osd'}.js"></script>
    <script>
      const options = { id: 'viewer', showNavigationControl: false, showSequenceControl: false };
      ${query.get('lib') === 'osd-bundled' ? 'startViewer' : 'window.viewer = OpenSeadragon'}({ ...options, ${options} });
    </script>`;
}

/** The viewers that the demo needs as well. `more-viewers.ts` has all the others. */
export function mountViewers(archive) {
  mountScanServer(archive);
  mountScript(archive, 'osd.js', () => openSeadragon);

  mountViewer(archive, 'img', wholeScan, ({ base, server, image }) => {
    const thumbnails = [1, 2, 3].map(
      (step) => `<img src="${server}${scanPath(image + step, 160, 112)}.jpg" alt="">`,
    );
    return `<div id="viewer"><img id="scan" src="${base}.jpg" width="600" alt=""></div><nav>${thumbnails.join(' ')}</nav>`;
  });

  mountViewer(archive, 'osd', tiledScan, (shown) => {
    const source = TILE_SOURCES[shown.query.get('source') ?? 'deepzoom'](shown);
    return openSeadragonPage(
      shown,
      `showNavigator: ${!shown.query.has('size')}, tileSources: ${JSON.stringify(source)}`,
    );
  });

  // As in Acta Publica, the page's viewer object lists the book, and turning changes no address.
  mountViewer(archive, 'osd-book', tiledScan, (shown) => {
    const sources = `Array.from({ length: ${shown.count} }, (_, at) => '${shown.folder}' + (at + 1) + '.dzi')`;
    return `${openSeadragonPage(shown, `sequenceMode: true, initialPage: ${shown.image - 1}, tileSources: ${sources}`)}
      <nav><button id="back" onclick="viewer.goToPage(viewer.currentPage() - 1)">Back</button>
      <button id="next" onclick="viewer.goToPage(viewer.currentPage() + 1)">Next</button></nav>`;
  });
}
