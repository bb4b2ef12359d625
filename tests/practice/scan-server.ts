import { imageInfo, readImageRequest } from './iiif-image.ts';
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
const FOR_SCRIPTS = { 'access-control-allow-origin': '*' };
const NOT_KEPT = { 'cache-control': 'no-store' };
const describe = (response, type, text) => send(response, type, text, FOR_SCRIPTS);
export const sendJpeg = (response, bytes) => send(response, 'image/jpeg', bytes, NOT_KEPT);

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

  // `iiif` speaks version 2 of the Image API, and `iiif3` version 3.
  const iiif = String.raw`${SCAN}/iiif(3?)`;
  route(iiif, ({ request, response }) =>
    response.writeHead(303, { location: `${request.url}/info.json`, ...FOR_SCRIPTS }).end(),
  );
  route(String.raw`${iiif}/info\.json(?:\?.*)?`, ({ request, response, page, tile }, three) => {
    const origin = `${request.socket.encrypted ? 'https' : 'http'}://${request.headers.host}`;
    const scaleFactors = Array.from({ length: halvings(page, tile) + 1 }, (_, at) => 2 ** at);
    const id = origin + request.url.replace(/\/info\.json.*/, '');
    const info = imageInfo(id, page, three ? 3 : 2, { width: tile, scaleFactors });
    describe(response, 'application/json', JSON.stringify(info));
  });
  route(String.raw`${iiif}/((?:[^/?]+/){3}[^/?]+)(?:\?.*)?`, async ({ response, page }, three, path) => {
    const asked = readImageRequest(path, page, three ? 3 : 2);
    if (!asked) return response.writeHead(400).end();
    send(response, asked.format === 'png' ? 'image/png' : 'image/jpeg', await page.part(asked), NOT_KEPT);
  });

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
