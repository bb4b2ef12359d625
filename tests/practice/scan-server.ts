import { scan } from './scans.ts';

/** `/scans/1901x1303-512/40` is image 40 at that size, in tiles of 512 px. */
const SCAN = String.raw`/scans/(\d+)x(\d+)-(\d+)/(\d+)`;
const OVERLAP = 1;

export const scanPath = (image, width, height, tile = 512) => `/scans/${width}x${height}-${tile}/${image}`;

export function send(response, type, body, headers = {}) {
  response.writeHead(200, { 'content-type': type, 'content-length': Buffer.byteLength(body), ...headers });
  response.end(body);
}

/** Descriptions are read by scripts, so they allow it. Images carry no such header, and may not be kept. */
const describe = (response, type, text) => send(response, type, text, { 'access-control-allow-origin': '*' });
export const sendJpeg = (response, bytes) =>
  send(response, 'image/jpeg', bytes, { 'cache-control': 'no-store' });

function halved({ width, height }, times, round) {
  return { width: Math.max(1, round(width / 2 ** times)), height: Math.max(1, round(height / 2 ** times)) };
}

/** How often a scan is halved until it fits one tile. */
export const halvings = ({ width, height }, tile) =>
  Math.max(0, Math.ceil(Math.log2(Math.max(width, height) / tile)));

export function deepZoomTile(page, tile, level, ...cell) {
  const size = halved(page, halvings(page, 1) - level, Math.ceil);
  const [left, top] = cell.map((at) => Math.max(0, at * tile - OVERLAP));
  const [across, down] = cell.map((at) => tile + (at > 0 ? 2 : 1) * OVERLAP);
  return page.tile(size, left, top, across, down);
}

/** Serves the generated scans whole and as DeepZoom, IIIF, Zoomify, IIPImage and plain z/x/y tiles. */
export function mountScanServer(archive) {
  const route = (pattern, handler) =>
    archive.route(null, new RegExp(`^${pattern}$`), (request, response, [, ...found]) => {
      const [width, height, tile, image] = found.map(Number);
      return handler({ request, response, page: scan(image, width, height), tile }, ...found.slice(4));
    });
  const gridTile = async ({ response, page, tile }, level, column, row, round) => {
    const size = halved(page, halvings(page, tile) - level, round);
    sendJpeg(response, await page.tile(size, column * tile, row * tile, tile, tile));
  };

  route(String.raw`${SCAN}(?:-w(\d+))?\.jpg`, async ({ response, page }, across) =>
    sendJpeg(response, await page.jpeg(across && Number(across))),
  );

  // An IIPImage server also speaks DeepZoom, which is how older viewers reach it.
  const deepZoom = String.raw`(?:/iipsrv\.fcgi\?DeepZoom=)?${SCAN}`;
  route(String.raw`${deepZoom}\.dzi`, ({ response, page, tile }) =>
    describe(
      response,
      'application/xml',
      `<Image xmlns="http://schemas.microsoft.com/deepzoom/2008" Format="jpg" Overlap="${OVERLAP}" TileSize="${tile}"><Size Width="${page.width}" Height="${page.height}"/></Image>`,
    ),
  );
  route(String.raw`${deepZoom}_files/(\d+)/(\d+)_(\d+)\.jpg`, async ({ response, page, tile }, ...at) =>
    sendJpeg(response, await deepZoomTile(page, tile, ...at)),
  );

  route(String.raw`${SCAN}/iiif/info\.json`, ({ request, response, page: { width, height }, tile }) => {
    const id = `//${request.headers.host}${request.url.replace('/info.json', '')}`;
    const scaleFactors = Array.from({ length: halvings({ width, height }, tile) + 1 }, (_, at) => 2 ** at);
    const info = {
      '@context': 'http://iiif.io/api/image/2/context.json',
      '@id': `${request.socket.encrypted ? 'https' : 'http'}:${id}`,
      protocol: 'http://iiif.io/api/image',
      profile: ['http://iiif.io/api/image/2/level1.json'],
      ...{ width, height, tiles: [{ width: tile, scaleFactors }] },
    };
    describe(response, 'application/json', JSON.stringify(info));
  });
  route(
    String.raw`${SCAN}/iiif/([\w,]+)/!?([\w,]+)/0/default\.jpg`,
    async ({ response, page }, region, wanted) => {
      const [x, y, width, height] =
        region === 'full' ? [0, 0, page.width, page.height] : region.split(',').map(Number);
      const [across, down] = wanted.split(',').map(Number);
      const times = Math.max(0, Math.round(Math.log2(across ? width / across : down ? height / down : 1)));
      const [left, top, right, bottom] = [x, y, x + width, y + height].map((at) =>
        Math.ceil(at / 2 ** times),
      );
      sendJpeg(
        response,
        await page.tile(halved(page, times, Math.ceil), left, top, right - left, bottom - top),
      );
    },
  );

  route(String.raw`${SCAN}/zoomify/TileGroup\d+/(\d+)-(\d+)-(\d+)\.jpg`, (asked, ...at) =>
    gridTile(asked, ...at, Math.floor),
  );
  route(String.raw`${SCAN}/xyz/(\d+)/(\d+)/(\d+)\.jpg`, (asked, ...at) => gridTile(asked, ...at, Math.ceil));

  route(String.raw`/iipsrv\.fcgi\?FIF=${SCAN}&(.*)`, (asked, command) => {
    const { response, page, tile } = asked;
    const [, level, index] = /JTL=(\d+),(\d+)/.exec(command) ?? [];
    const levels = halvings(page, tile) + 1;
    if (level !== undefined) {
      const columns = Math.ceil(halved(page, levels - 1 - level, Math.floor).width / tile);
      return gridTile(asked, level, index % columns, Math.floor(index / columns), Math.floor);
    }
    const sizes = Array.from({ length: levels }, (_, at) => halved(page, levels - 1 - at, Math.floor));
    const lines = [
      'IIP:1.0',
      `Max-size:${page.width} ${page.height}`,
      `Tile-size:${tile} ${tile}`,
      `Resolution-number:${levels}`,
      `Resolutions:${sizes.map(({ width, height }) => `${width} ${height}`)}`,
    ];
    describe(response, 'application/vnd.netfpx', `${lines.join('\r\n')}\r\n`);
  });
}
