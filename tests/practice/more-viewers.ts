import { libraryText, mountLibraryFiles } from './libraries.ts';
import { halvings, scanPath, send, sendJpeg } from './scan-server.ts';
import { FAMILIES } from './viewer-families.ts';
import { mountScript, mountViewer, mountViewers, tiledScan, wholeScan } from './viewers.ts';

const library = (path) => () => libraryText(path);

function mountLibraries(archive) {
  const osd = library('osd-6/build/openseadragon/openseadragon.min.js');
  mountScript(archive, 'osd2.js', library('osd-2/build/openseadragon/openseadragon.min.js'));
  // As a bundler leaves it: neither the library nor the viewer can be reached by a name.
  mountScript(
    archive,
    'osd-bundled.js',
    () =>
      `(() => { const module = { exports: {} };\n${osd()}\n;window.startViewer = (given) => void module.exports(given); })()`,
  );
  mountScript(
    archive,
    'loader.js',
    () =>
      'onmessage = ({ data }) => fetch(data).then((answer) => (postMessage(null), answer.blob())).then(postMessage)',
  );
  mountScript(archive, 'ol.js', library('ol-10/dist/ol.js'));
  mountScript(archive, 'leaflet.js', library('leaflet/dist/leaflet.js'));
  mountScript(archive, 'leaflet.css', library('leaflet/dist/leaflet.css'));
  mountScript(archive, 'mirador.js', library('mirador-4/dist/mirador.min.js'));
}

const scanImage = (src) => `<div id="viewer"><img id="scan" src="${src}" width="600" alt=""></div>`;

const WHOLE = {
  background: ({ base }) =>
    `<style>#viewer { background: url(${base}.jpg) center / contain no-repeat }</style><div id="viewer"></div>`,

  blob: ({ path }) => `<div id="viewer"><img id="scan" width="600" alt=""></div><script>
    fetch('${path}.jpg').then((answer) => answer.blob()).then((blob) => (scan.src = URL.createObjectURL(blob)));
  </script>`,

  // The first worker is ended in the middle of a picture that never finishes.
  worker: ({ path }) => `<div id="viewer"><img id="scan" width="600" alt=""></div><script>
    const load = (url, onmessage) => Object.assign(new Worker('/lib/loader.js'), { onmessage }).postMessage(url);
    load('/endless.jpg', ({ target }) => {
      target.terminate();
      load('${path}.jpg', ({ data }) => data && (scan.src = URL.createObjectURL(data)));
    });
  </script>`,

  bitmap: ({ path }) => `<canvas id="viewer" width="600" height="420"></canvas><script>
    fetch('${path}.jpg').then((answer) => answer.blob()).then(createImageBitmap)
      .then((bitmap) => viewer.getContext('2d').drawImage(bitmap, 0, 0, 600, 420));
  </script>`,

  // It draws only when the browser gives it a frame, and turning changes no address.
  animated: ({ folder, image }) => `<canvas id="viewer" width="600" height="420"></canvas>
    <nav><button id="next" onclick="shown++, load()">Next</button></nav><script>
    let shown = ${image}, picture;
    const draw = () => picture.complete && viewer.getContext('2d').drawImage(picture, 0, 0, 600, 420);
    const load = () => (picture = Object.assign(new Image(), { src: '${folder}' + shown + '.jpg', onload: () => requestAnimationFrame(draw) }));
    load();
  </script>`,

  preview: ({ base }) => `${scanImage(`${base}-w900.jpg`)}<script>
    setTimeout(() => Object.assign(new Image(), { src: '${base}.jpg', width: 600, onload() { scan.replaceWith(this) } }), 1000);
  </script>`,

  php: ({ image }) => scanImage(`/getimage.php?id=${image}`),

  // As in Matricula: one JPEG drawn on a canvas, and a list of the book's pages beside it.
  canvas: ({ folder, image, count }) => `<canvas id="viewer" width="600" height="420"></canvas>
    <nav><select id="page-select">${Array.from({ length: count }, (_, at) => `<option${at + 1 === image ? ' selected' : ''}>02-Taufe_${String(at + 1).padStart(4, '0')}`).join('')}</select></nav>
    <script>
      const list = document.getElementById('page-select');
      const draw = () => Object.assign(new Image(), { src: '${folder}' + (list.selectedIndex + 1) + '.jpg',
        onload() { viewer.getContext('2d').drawImage(this, 0, 0, 600, 420) } });
      list.onchange = draw;
      draw();
    </script>`,

  // Each image is a page of its own, and picking from the list goes there.
  'img-book': ({ base, image, count }) => `${scanImage(`${base}.jpg`)}
    <nav><select name="page" onchange="location = '/viewer/img-book/' + this.value">${Array.from({ length: count }, (_, at) => `<option value="${at + 1}"${at + 1 === image ? ' selected' : ''}>Image ${at + 1}`).join('')}</select></nav>`,

  // As in Szukaj w Archiwach, where it stands in a frame. Turning changes no address.
  slider: ({
    folder,
    image,
  }) => `<div id="viewer" style="overflow: hidden"><div id="slides" style="display: flex; margin-left: -600px">
    ${[-1, 0, 1].map((step) => `<img src="${folder}${image + step}.jpg" width="600" alt="">`).join('')}</div></div>
    <nav><button id="back" onclick="slides.style.marginLeft = '-600px'">Back</button>
    <button id="next" onclick="slides.style.marginLeft = '-1200px'">Next</button></nav>`,

  frame: ({ query, image }) =>
    `<iframe src="${query.has('in') ? `//${query.get('in')}` : ''}/viewer/${query.get('of') ?? 'slider'}/${image}?${query}" width="700" height="540"></iframe>`,

  'ol-image': ({ base, width, height }) => `<div id="viewer"></div><script src="/lib/ol.js"></script><script>
    const extent = [0, 0, ${width}, ${height}];
    const projection = new ol.proj.Projection({ code: 'scan', units: 'pixels', extent });
    const source = new ol.source.ImageStatic({ url: '${base}.jpg', projection, imageExtent: extent });
    new ol.Map({ target: 'viewer', controls: [], layers: [new ol.layer.Image({ source })],
      view: new ol.View({ projection, center: ol.extent.getCenter(extent), zoom: 1 }) });
  </script>`,

  spread: ({ folder, image }) =>
    [0, 1].map((step) => `<img src="${folder}${image + step}.jpg" width="400" alt="">`).join(' '),
};

/** Four tiles, each large enough to pass for a scan, in a viewer that nobody knows. */
const homeMade = ({ pathOf, image }) => {
  const tiles = pathOf(image).replace(/-\d+\//, '-1024/');
  return `<canvas id="viewer" width="600" height="420"></canvas><script>
    for (const [x, y] of [[0, 0], [1, 0], [0, 1], [1, 1]])
      Object.assign(new Image(), { src: '${tiles}/xyz/1/' + x + '/' + y + '.jpg',
        onload() { viewer.getContext('2d').drawImage(this, x * 307, y * 307, this.width * 0.3, this.height * 0.3) } });
  </script>`;
};

const TILED = {
  // As in the DFG-Viewer.
  openlayers: ({
    base,
    width,
    height,
    tile,
  }) => `<div id="viewer"></div><script src="/lib/ol.js"></script><script>{
    const source = new ol.source.Zoomify({ url: '${base}/zoomify/', size: [${width}, ${height}], tileSize: ${tile} });
    const grid = source.getTileGrid();
    const view = new ol.View({ resolutions: grid.getResolutions(), extent: grid.getExtent(), constrainOnlyCenter: true });
    new ol.Map({ target: 'viewer', controls: [], layers: [new ol.layer.Tile({ source })], view });
    view.fit(grid.getExtent());
  }</script>`,

  leaflet: ({
    base,
    width,
    height,
    tile,
  }) => `<link rel="stylesheet" href="/lib/leaflet.css"><div id="viewer"></div>
    <script src="/lib/leaflet.js"></script><script>{
    const highest = ${halvings({ width, height }, tile)};
    const map = L.map('viewer', { crs: L.CRS.Simple });
    const bounds = L.latLngBounds(map.unproject([0, 0], highest), map.unproject([${width}, ${height}], highest));
    L.tileLayer('${base}/xyz/{z}/{x}/{y}.jpg', { tileSize: ${tile}, bounds, maxNativeZoom: highest }).addTo(map);
    map.fitBounds(bounds);
  }</script>`,

  // As in Antenati.
  mirador: ({ image, count }) => `<div id="viewer" style="width: 700px; height: 520px"></div>
    <script src="/lib/mirador.js"></script><script>
    Mirador.viewer({ id: 'viewer', workspaceControlPanel: { enabled: false },
      windows: [{ manifestId: location.origin + '/manifest/${count}', canvasIndex: ${image - 1} }] });
  </script>`,

  'home-made': homeMade,
};

function sendManifest(request, response, [path, count]) {
  const origin = `${request.socket.encrypted ? 'https' : 'http'}://${request.headers.host}`;
  const { width, height } = tiledScan(0);
  const canvases = Array.from({ length: Number(count) }, (_, at) => {
    const id = `${origin}/canvas/${at + 1}`;
    const service = {
      '@context': 'http://iiif.io/api/image/2/context.json',
      '@id': `${origin}${scanPath(at + 1, width, height)}/iiif`,
      profile: 'http://iiif.io/api/image/2/level1.json',
    };
    const resource = {
      '@id': `${service['@id']}/full/full/0/default.jpg`,
      '@type': 'dctypes:Image',
      service,
    };
    const images = [{ '@type': 'oa:Annotation', motivation: 'sc:painting', on: id, resource }];
    return { '@id': id, '@type': 'sc:Canvas', label: `pag. ${at + 1}`, width, height, images };
  });
  const manifest = {
    '@context': 'http://iiif.io/api/presentation/2/context.json',
    ...{ '@id': origin + path, '@type': 'sc:Manifest', label: 'Battesimi' },
    sequences: [{ '@type': 'sc:Sequence', canvases }],
  };
  send(response, 'application/json', JSON.stringify(manifest));
}

/** Every practice viewer, on the real libraries from node_modules. */
export function mountAllViewers(archive) {
  mountViewers(archive);
  mountLibraries(archive);
  mountLibraryFiles(archive);
  for (const { mount } of FAMILIES) mount(archive);
  for (const [name, body] of Object.entries(WHOLE)) mountViewer(archive, name, wholeScan, body);
  for (const [name, body] of Object.entries(TILED)) mountViewer(archive, name, tiledScan, body);
  archive.route(null, /^\/endless\.jpg$/, (request, response) =>
    response.writeHead(200, { 'content-type': 'image/jpeg' }).write(Buffer.alloc(2000)),
  );
  archive.route(null, /^\/manifest\/(\d+)$/, sendManifest);
  archive.route(null, /^\/getimage\.php\?id=(\d+)$/, async (request, response, [, image]) =>
    sendJpeg(response, await wholeScan(Number(image)).jpeg()),
  );
  // As in the Prague city archive: the permalink leads to an address that no longer names the image.
  archive.route(null, /^\/permalink\?xid=\w+&scan=(\d+)$/, (request, response, [, image]) =>
    response.writeHead(302, { location: `/viewer/osd/${image}?source=zoomify` }).end(),
  );
}
