import {
  DRAW_JPEG,
  eachImage,
  hiddenFields,
  padded,
  queryWith,
  scansScript,
  shownAt,
  WHOLE_SIZE,
  zoomifyMap,
} from '../page-parts.ts';
import { mountViewer, tiledScan, wholeScan } from '../viewers.ts';

const options = (shown, words) =>
  eachImage(
    shown,
    (image) => `<option value="${image}"${image === shown.image ? ' selected' : ''}>${words(image)}`,
  );

// The server scales the JPEG, and a form picks the image and its size.
function landesarchiv(asked) {
  const shown = shownAt(asked, asked.query.get('gewaehlteSeite'));
  return `<form>${hiddenFields(shown, 'gewaehlteSeite')}
      <select name="gewaehlteSeite" onchange="this.form.submit()">${options(shown, (image) => `Bild ${image}`)}</select>
      <select id="zoomstufe"><option>25 %<option>50 %<option selected>100 %</select></form>
    <div id="viewer"><img src="${shown.base}-w1600.jpg" width="600"></div>`;
}

function dfgViewer(asked) {
  const shown = shownAt(asked, asked.query.get('tx_dlf[page]'));
  const list = (id) => `<form>${hiddenFields(shown, 'tx_dlf[page]')}<label for="${id}">Seite</label>
    <select id="${id}" name="tx_dlf[page]" onchange="this.form.submit()">${options(shown, (image) => `[${image}] - ${image < 3 ? 'Einband' : image - 2}`)}</select></form>`;
  const next = `<a class="next" href="?${queryWith(shown, { 'tx_dlf[page]': shown.image + 1 })}">Nächste Seite</a>`;
  const double = `${scansScript(shown)}
    const [left, right] = scans.slice(${shown.image - (shown.image % 2)});
    const extent = [0, 0, left.width + right.width, left.height];
    const projection = new ol.proj.Projection({ code: 'scan', units: 'pixels', extent });
    const layer = ({ url, width, height }, x) => new ol.layer.Image({
      source: new ol.source.ImageStatic({ url: url + '.jpg', projection, imageExtent: [x, 0, x + width, height] }) });
    const view = new ol.View({ projection });
    new ol.Map({ target: 'viewer', controls: [], layers: [layer(left, 0), layer(right, left.width)], view });
    view.fit(extent);`;
  return `${list('above')}${next}<div id="viewer"></div>${list('below')}<script src="/pkg/ol-7/dist/ol.js"></script>
    <script>${shown.query.has('double') ? double : `${zoomifyMap(shown)} show(${shown.image})`}</script>`;
}

// The book's address opens its first image. Links without an address turn it, and put `pg` into the tab's.
function matricula(shown) {
  const label = (image) => (image < 3 ? `01-Einband_${padded(image)}` : `03-Trauung_${padded(image - 2)}`);
  const link = (image) =>
    `<a class="docview-pagelink list-group-item" data-pg="${image - 1}">${label(image)}</a> `;
  return `<ol class="breadcrumb"><li><a href="/">Österreich</a></li><li class="active">Trauungsbuch 02-03</li></ol>
    <button title="Vorheriges Bild" onclick="turn(at - 1)"></button><button title="Nächstes Bild" onclick="turn(at + 1)"></button>
    <div><canvas id="viewer" width="600" height="420"></canvas></div>
    <div id="list" class="docview-navigation list-group">${eachImage(shown, link)}</div><script>
    ${scansScript(shown)} ${DRAW_JPEG}
    let at;
    function show(image) {
      draw(scans[(at = image)].url + '.jpg');
      for (const link of list.children) link.classList.toggle('active', link.dataset.pg == image - 1);
    }
    const turn = (image) => (show(image), history.replaceState(null, '', '?pg=' + image + '&${shown.query}'));
    list.onclick = ({ target }) => turn(Number(target.dataset.pg) + 1);
    show(${shown.query.get('pg') ?? 1});
  </script>`;
}

export function mount(archive) {
  mountViewer(archive, 'landesarchiv', wholeScan, landesarchiv);
  mountViewer(archive, 'dfg', tiledScan, dfgViewer);
  mountViewer(archive, 'matricula', wholeScan, matricula);
}

export const CASES = [
  { title: 'Landesarchiv BW', name: 'landesarchiv', size: WHOLE_SIZE },
  { title: 'DFG-Viewer', name: 'dfg' },
  {
    title: 'DFG-Viewer, double view',
    name: 'dfg',
    query: 'double=1',
    spreads: true,
    refused: 'unknown-viewer',
  },
  {
    ...{ title: 'Matricula', name: 'matricula', size: WHOLE_SIZE },
    reach: (agent, tab, image) => agent.click(tab, `[data-pg="${image - 1}"]`),
  },
];
