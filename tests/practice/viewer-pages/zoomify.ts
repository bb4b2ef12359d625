import { halvings, send } from '../scan-server.ts';
import { mountViewer, tiledScan } from '../viewers.ts';

/**
 * Zoomify's viewer may not be passed on, so this does what it does. It reads ImageProperties.xml, draws the
 * smallest level on one canvas and the level that fits on another above it, and has an overview as an image.
 */
const page = ({ path, image, count, query }) => `<div id="viewer">
  <div id="ViewerDisplay" style="position: relative; overflow: hidden; width: 100%; height: 100%">
    ${['viewportBackfillDisplay0', 'viewportDisplay0'].map((id) => `<canvas id="${id}" width="900" height="630" style="position: absolute; left: -150px; top: -105px"></canvas>`).join('')}
    <img src="${path}/zoomify/TileGroup0/0-0-0.jpg?t${Date.now()}n1" width="150" style="position: absolute" alt="">
  </div></div>
  <nav><form onsubmit="location = '/viewer/zoomify/' + this.scan.value + '?${query}'; return false">
    <input name="scan" size="3" value="${image}"> | ${count}</form></nav><script>
  const request = new XMLHttpRequest();
  request.open('GET', '${path}/zoomify/ImageProperties.xml?t' + Date.now() + 'n0');
  request.onload = () => {
    const [width, height, tile] = ['WIDTH', 'HEIGHT', 'TILESIZE'].map((name) => +request.responseXML.documentElement.getAttribute(name));
    const tiers = [[width, height]];
    while (Math.max(...tiers[0]) > tile) tiers.unshift(tiers[0].map((length) => length >> 1));
    const draw = (canvas, tier) => {
      const [across, down] = tiers[tier];
      const scale = Math.min(600 / across, 420 / down);
      for (let y = 0; y * tile < down; y++) for (let x = 0; x * tile < across; x++)
        Object.assign(new Image(), { src: '${path}/zoomify/TileGroup0/' + [tier, x, y].join('-') + '.jpg', onload() {
          canvas.getContext('2d').drawImage(this, 150 + x * tile * scale, 105 + y * tile * scale, this.width * scale, this.height * scale);
        } });
    };
    draw(viewportBackfillDisplay0, 0);
    draw(viewportDisplay0, tiers.findIndex(([across]) => across >= 480));
  };
  request.send();
  </script>`;

function sendProperties(request, response, [, ...found]) {
  const [width, height, tile] = found.map(Number);
  let tiles = 0;
  for (let times = 0; times <= halvings({ width, height }, tile); times++)
    tiles += Math.ceil((width >> times) / tile) * Math.ceil((height >> times) / tile);
  send(
    response,
    'application/xml',
    `<IMAGE_PROPERTIES WIDTH="${width}" HEIGHT="${height}" NUMTILES="${tiles}" NUMIMAGES="1" VERSION="1.8" TILESIZE="${tile}" />`,
  );
}

export function mount(archive) {
  mountViewer(archive, 'zoomify', tiledScan, page);
  archive.route(null, /^\/scans\/(\d+)x(\d+)-(\d+)\/\d+\/zoomify\/ImageProperties\.xml/, sendProperties);
  // A server of files ignores a query.
  archive.route(null, /^(.*\/zoomify\/TileGroup[^?]+)\?t\d+n\d+$/, (request, response, [, path]) =>
    response.writeHead(302, { location: path }).end(),
  );
}

export const CASES = [{ title: 'Zoomify on a canvas', name: 'zoomify', query: 'tile=256', size: [803, 403] }];
