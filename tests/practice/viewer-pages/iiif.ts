import { manifestPath, mountManifests } from '../viewer-manifest.ts';
import { mountViewer, tiledScan } from '../viewers.ts';

const STAGE = '<div id="book" style="position: relative; width: 1200px; height: 660px"></div>';

const mirador =
  (version) =>
  ({ image }) => `${STAGE}<script src="/pkg/mirador-${version}/dist/mirador.min.js"></script>
    <script>Mirador.viewer({ id: 'book', windows: [{ manifestId: manifest, canvasIndex: ${image - 1} }] })</script>`;

/** The viewers of IIIF manifests, each embedded as its own documentation shows. */
const PAGES = {
  'mirador-3': mirador(3),
  'mirador-4': mirador(4),

  'uv-3': ({ image }) => `<link rel="stylesheet" href="/pkg/uv-3/dist/uv.css">
    <script src="/pkg/uv-3/dist/lib/offline.js"></script><script src="/pkg/uv-3/dist/helpers.js"></script>
    ${STAGE.replace('<div', '<div class="uv"')}<script>
    addEventListener('uvLoaded', () => {
      const provider = new UV.URLDataProvider();
      createUV('#book', { root: '../../pkg/uv-3/dist', iiifResourceUri: manifest, locales: [{ name: 'en-GB' }],
        canvasIndex: Number(provider.get('cv', ${image - 1})) }, provider);
    });
    </script><script src="/pkg/uv-3/dist/uv.js"></script>`,

  'uv-4': ({ image }) => `<link rel="stylesheet" href="/pkg/uv-4/dist/uv.css">
    <script src="/pkg/uv-4/dist/umd/UV.js"></script>${STAGE.replace('<div', '<div class="uv"')}<script>
    const adapter = new UV.IIIFURLAdapter();
    adapter.bindTo(UV.init('book', adapter.getInitialData({ manifest, canvasIndex: Number(adapter.get('cv', ${image - 1})) })));
    </script>`,

  tify: ({ image, query }) => {
    const left = image - (image % 2);
    return `<link rel="stylesheet" href="/pkg/tify/dist/tify.css">${STAGE}<script type="module">
      import Tify from '/pkg/tify/dist/tify.js';
      new Tify({ container: '#book', manifestUrl: manifest, pages: [${query.has('paged') ? [left, left + 1] : image}] });
    </script>`;
  },

  // Its web component fails on a content state, the only way to name a canvas. So the page presses the thumbnail.
  clover: ({ image }) => `<script src="/pkg/clover/dist/web-components/index.umd.js"></script>${STAGE}<script>
    new MutationObserver((_, observer) => {
      const thumbnail = book.querySelector('[data-canvas="${image - 1}"]');
      if (thumbnail) observer.disconnect(), thumbnail.click();
    }).observe(book, { childList: true, subtree: true });
    book.innerHTML = '<clover-viewer iiif-content="' + manifest + '"></clover-viewer>';
    </script>`,

  diva: ({ image }) => `<link rel="stylesheet" href="/pkg/diva/build/diva.css">${STAGE}
    <script src="/pkg/diva/build/diva.js"></script>
    <script>new Diva('book', { objectData: manifest, goDirectlyTo: ${image - 1} })</script>`,

  // As in the plugin's own example, each canvas is a base layer in Leaflet's control.
  'leaflet-iiif': ({ image }) => `<link rel="stylesheet" href="/pkg/leaflet/dist/leaflet.css">${STAGE}
    <script src="/pkg/leaflet/dist/leaflet.js"></script><script src="/pkg/leaflet-iiif/leaflet-iiif.js"></script><script>
    const map = L.map('book', { center: [0, 0], crs: L.CRS.Simple, zoom: 0 });
    fetch(manifest).then((answer) => answer.json()).then(({ sequences: [{ canvases }] }) => {
      const layers = canvases.map(({ label, images }) => [label, L.tileLayer.iiif(images[0].resource.service['@id'] + '/info.json')]);
      L.control.layers(Object.fromEntries(layers)).addTo(map);
      layers[${image - 1}][1].addTo(map);
    });
    </script>`,
};

export function mount(archive) {
  mountManifests(archive);
  for (const [name, page] of Object.entries(PAGES)) {
    const body = (shown) =>
      `<script>const manifest = location.origin + '${manifestPath(shown)}'</script>${page(shown)}`;
    mountViewer(archive, name, tiledScan, body);
  }
}

/** Spreads are the harder case, so the tests leave single pages to the benchmark. */
const bothWays = (title, name, presentation, more = {}) => [
  { title, name, query: `presentation=${presentation}`, ...more, benchOnly: true },
  { title: `${title}, spreads`, name, query: `presentation=${presentation}&paged`, spreads: true, ...more },
];

export const CASES = [
  ...bothWays('Mirador 3', 'mirador-3', 2),
  ...bothWays('Mirador 4', 'mirador-4', 3),
  ...bothWays('Universal Viewer 3', 'uv-3', 2),
  ...bothWays('Universal Viewer 4', 'uv-4', 3),
  ...bothWays('TIFY', 'tify', 2),
  ...bothWays('Clover', 'clover', 3),
  ...bothWays('Diva', 'diva', 2, { scrolls: true }),
  { title: 'Leaflet-IIIF', name: 'leaflet-iiif' },
];
