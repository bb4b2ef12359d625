import { eachImage, padded, positions, queryWith, shownAt, thumbnail, zoomifyMap } from '../page-parts.ts';
import { scanPath } from '../scan-server.ts';
import { mountViewer, tiledScan } from '../viewers.ts';

const openSeadragon = (version) =>
  `<script src="/pkg/${version}/build/openseadragon/openseadragon.min.js"></script>`;

// A sequence with a navigator and two buttons. The address names a file, and an unknown one opens the first scan.
function actaPublica(shown) {
  const fileOf = (image) => `00450-${padded(image * 3, 5)}.jp2`;
  const asked = shown.query.get('image');
  const first =
    asked === null ? shown.image : positions(shown.count).find((image) => fileOf(image) === asked);
  const sources = positions(shown.count).map((image) => `${shown.pathOf(image)}.dzi`);
  return `<div id="viewer"></div><nav><button id="back">Předchozí</button> <button id="next">Další</button></nav>
    ${openSeadragon('osd-4')}<script>
    OpenSeadragon({ id: 'viewer', sequenceMode: true, showNavigator: true, showNavigationControl: false,
      previousButton: 'back', nextButton: 'next', initialPage: ${(first ?? 1) - 1}, tileSources: ${JSON.stringify(sources)} });
  </script>`;
}

function aron(shown) {
  const sources = positions(shown.count).map((image) => `${shown.pathOf(image)}.dzi`);
  return `<div id="viewer"></div><nav><button onclick="turn(-1)">‹</button><span id="at"></span><button onclick="turn(1)">›</button></nav>
    ${openSeadragon('osd-2')}<script>{
    const made = OpenSeadragon({ id: 'viewer', sequenceMode: true, showNavigationControl: false, showSequenceControl: false,
      initialPage: ${shown.image - 1}, tileSources: ${JSON.stringify(sources)} });
    made.addHandler('open', () => (at.textContent = made.currentPage() + 1 + '/${shown.count}'));
    window.turn = (by) => made.goToPage(made.currentPage() + by);
  }</script>`;
}

/** Two covers come first, and each later scan is named by its folio. */
const folioFile = (image) => `plzen-01_${image < 3 ? `000${image}-x` : `${padded((image - 2) * 10)}-n`}`;

// Nothing marks the present thumbnail: it is the one that leads to this page.
function portaFontium(asked) {
  const named = positions(asked.count).find((image) => folioFile(image) === asked.query.get('file'));
  const shown = shownAt(asked, named);
  const entry = (image) =>
    `<div class="iip-thumbnail" style="float: left"><a href="0?${queryWith(shown, { file: folioFile(image) })}">${thumbnail(image)}</a></div>`;
  return `<div id="viewer"></div><div>${eachImage(shown, entry)}</div>${openSeadragon('osd-3')}
    <script>OpenSeadragon({ id: 'viewer', showNavigationControl: false, tileSources: '${shown.base}.dzi' })</script>`;
}

// A thumbnail lies under the tiles and a layer for marks over them. The address names the page by an id.
function kramerius(shown) {
  const layers = `[
    new ol.layer.Image({ source: new ol.source.ImageStatic({ url: '${scanPath('', 160, 112)}' + image + '.jpg', projection, imageExtent: extent }) }),
    tiles, new ol.layer.Vector({ source: new ol.source.Vector() })]`;
  const entry = (image) =>
    `<div class="app-page-thumb" style="float: left" onclick="turn(${image})">${thumbnail(image)}<span>[${image + 10}]</span></div>`;
  return `<div class="app-navigation"><button onclick="turn(at - 1)">chevron_left</button>
      <span>Strana</span> <label for="goto" hidden>Přejít na stranu</label>
      <input id="goto" type="text" size="3" onkeyup="if (event.key === 'Enter') turn(Number(this.value))">
      <span>/</span><span>${shown.count}</span> <span>stran</span><button onclick="turn(at + 1)">chevron_right</button></div>
    <div id="viewer"></div><div id="strip">${eachImage(shown, entry)}</div><script src="/pkg/ol-7/dist/ol.js"></script><script>
    ${zoomifyMap(shown, layers)}
    let at;
    function turn(image) {
      show((goto.value = at = image));
      [...strip.children].forEach((entry, index) => entry.classList.toggle('app-selected', index + 1 === image));
      history.replaceState(null, '', '?${shown.query}&page=uuid:' + (image * 2654435761).toString(16));
    }
    turn(${shown.image});
  </script>`;
}

const PAGES = { 'acta-publica': actaPublica, aron, 'porta-fontium': portaFontium, kramerius };

export function mount(archive) {
  for (const [name, body] of Object.entries(PAGES)) mountViewer(archive, name, tiledScan, body);
}

export const CASES = [
  { title: 'Acta Publica', name: 'acta-publica' },
  { title: 'ARON', name: 'aron', benchOnly: true },
  {
    title: 'Porta fontium',
    name: 'porta-fontium',
    reach: (agent, tab, image) => agent.click(tab, `.iip-thumbnail:nth-child(${image}) a`),
  },
  { title: 'Kramerius', name: 'kramerius' },
];
