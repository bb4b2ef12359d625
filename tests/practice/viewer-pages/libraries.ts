import { mountViewer, tiledScan } from '../viewers.ts';

const numbers = (count) => Array.from({ length: count }, (_, at) => at + 1);

const openSeadragon =
  (version) =>
  ({ image, count, pathOf }) => {
    const folder = `/pkg/osd-${version}/build/openseadragon`;
    const tileSources = numbers(count).map((each) => `${pathOf(each)}.dzi`);
    const options = {
      id: 'viewer',
      prefixUrl: `${folder}/images/`,
      sequenceMode: true,
      initialPage: image - 1,
    };
    return `<div id="viewer"></div><script src="${folder}/openseadragon.min.js"></script>
      <script>OpenSeadragon(${JSON.stringify({ ...options, tileSources })})</script>`;
  };

/** Versions 5 and 6 are published as modules only. They import an index for vector layers, of which there are none. */
const olModules = (folder) => `
  <script type="importmap">{ "imports": { "rbush": "data:text/javascript,export default class {}" } }</script>
  <script type="module">
    import Map from '${folder}/Map.js';
    import View from '${folder}/View.js';
    import Tile from '${folder}/layer/Tile.js';
    import Zoomify from '${folder}/source/Zoomify.js';
    start({ Map, View, layer: { Tile }, source: { Zoomify } });
  </script>`;

/** OpenLayers knows no book, so the page has a list that gives the layer another source. */
const openLayers =
  (version) =>
  ({ image, count, pathOf, width, height }) => {
    const folder = `/pkg/ol-${version}`;
    const options = numbers(count).map(
      (each) => `<option value="${pathOf(each)}/zoomify/"${each === image ? ' selected' : ''}>${each}`,
    );
    return `<link rel="stylesheet" href="${folder}/${version < 5 ? 'dist/' : ''}ol.css"><div id="viewer"></div>
      <nav><label>Image <select id="page">${options.join('')}</select></label></nav><script>
      function start(ol) {
        const source = () => new ol.source.Zoomify({ url: page.value, size: [${width}, ${height}] });
        const layer = new ol.layer.Tile({ source: source() });
        const view = new ol.View({ resolutions: layer.getSource().getTileGrid().getResolutions() });
        const map = new ol.Map({ target: 'viewer', layers: [layer], view });
        view.fit([0, -${height}, ${width}, 0]${version < 4 ? ', map.getSize()' : ''});
        page.onchange = () => layer.setSource(source());
      }
      </script>${version === 5 || version === 6 ? olModules(folder) : `<script src="${folder}/dist/ol.js"></script><script>start(ol)</script>`}`;
  };

const OSD_VERSIONS = [2, 3, 4, 5, 6];
const OL_VERSIONS = [3, 4, 5, 6, 7, 8, 9, 10];

export function mount(archive) {
  for (const version of OSD_VERSIONS)
    mountViewer(archive, `osd-${version}`, tiledScan, openSeadragon(version));
  for (const version of OL_VERSIONS) mountViewer(archive, `ol-${version}`, tiledScan, openLayers(version));
}

// The pages of archives, and the older tests, run the other versions in use.
export const CASES = [
  ...OSD_VERSIONS.map((version) => ({
    ...{ title: `OpenSeadragon ${version}`, name: `osd-${version}` },
    benchOnly: true,
  })),
  ...OL_VERSIONS.map((version) => ({
    ...{ title: `OpenLayers ${version}`, name: `ol-${version}`, query: 'tile=256', size: [803, 403] },
    benchOnly: version !== 3,
  })),
];
