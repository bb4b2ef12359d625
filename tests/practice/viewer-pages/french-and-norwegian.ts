import { eachImage, hiddenFields, shownAt, thumbnail, WHOLE_SIZE, zoomifyMap } from '../page-parts.ts';
import { mountViewer, tiledScan, wholeScan } from '../viewers.ts';

// One field holds the image and one the number that is written on the page. Each has a hidden copy for phones.
function digitalarkivet(asked) {
  const written = asked.query.get('pageNo');
  const shown = shownAt(asked, asked.query.get('image') ?? (written && Number(written) + 1));
  const form = (name, input) =>
    `<form>${hiddenFields(shown, name)}<input name="${name}" ${input}><button hidden type="submit">Gå</button></form>`;
  const page = form('pageNo', `type="text" placeholder="Side" value="${shown.image - 1}"`);
  const image = form(
    'image',
    `type="number" max="${shown.count}" placeholder="Bilde" title="Gå til bilde" value="${shown.image}"`,
  );
  return `<nav hidden>${page}${image}</nav><nav style="display: flex">${page}${image}</nav>
    <div id="viewer"><img src="${shown.base}.jpg" width="600">
    <img src="${shown.base}-w300.jpg" width="150" style="position: absolute; right: 0; bottom: 0"></div>`;
}

function monocle(shown) {
  const { count } = shown;
  const option = (
    image,
  ) => `<div role="option" class="monocle-GalleryItem" style="float: left" title="Image ${image} sur ${count}"
    data-index="${image - 1}" onclick="turn(${image})"><div>${thumbnail(image, `alt="Image ${image} sur ${count}"`)}<span>${image}</span></div></div>`;
  const button = (title, by) => `<button title="${title}" onclick="turn(at + ${by})"></button>`;
  return `<nav aria-label="Parcourir les pages" style="display: flex">${button('Document -10', -10)}${button('Document précédent', -1)}
      <div class="monocle-PageNav" style="display: flex"><div><input id="field" title="Page courante" type="text" role="spinbutton"
        aria-valuemin="1" aria-valuemax="${count}" onkeydown="if (event.keyCode === 13) turn(Number(this.value))"></div><span>/</span><span>${count}</span></div>
      ${button('Document suivant', 1)}${button('Document +10', 10)}</nav>
    <div id="viewer"></div><div id="gallery" role="listbox">${eachImage(shown, option)}</div>
    <link rel="stylesheet" href="/pkg/ol-7/ol.css"><script src="/pkg/ol-7/dist/ol.js"></script><script>
    ${zoomifyMap(shown)}
    let at, overview;
    function turn(image) {
      const { source, projection } = show((field.value = field.ariaValueNow = at = image));
      if (overview) map.removeControl(overview);
      overview = new ol.control.OverviewMap({ collapsed: false, layers: [new ol.layer.Tile({ source })], view: new ol.View({ projection }) });
      map.addControl(overview);
      [...gallery.children].forEach((entry, index) => (entry.ariaSelected = index + 1 === image));
    }
    turn(${shown.image});
  </script>`;
}

export function mount(archive) {
  mountViewer(archive, 'digitalarkivet', wholeScan, digitalarkivet);
  mountViewer(archive, 'monocle', tiledScan, monocle);
}

export const CASES = [
  { title: 'Digitalarkivet', name: 'digitalarkivet', size: WHOLE_SIZE },
  { title: 'French departments (Monocle)', name: 'monocle' },
];
