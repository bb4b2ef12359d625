import { DRAW_JPEG, padded, positions, shownAt, thumbnail, WHOLE_SIZE } from '../page-parts.ts';
import { mountViewer, wholeScan } from '../viewers.ts';

const THUMBNAILS_A_PAGE = 10;

// Pages of thumbnails. A click, or the fragment, opens a frame over them.
function szukaj(shown) {
  const page = Number(shown.query.get('cur') ?? 1);
  const here = positions(shown.count).slice((page - 1) * THUMBNAILS_A_PAGE, page * THUMBNAILS_A_PAGE);
  const entry = (image) => `<li style="float: left"><div class="jednostka-skan">
    <a href="javascript:;" class="load-photo-slider" data-plikid="${29152700 + ((image * 7) % 31)}" onclick="slide(${image})">${thumbnail(image)}</a>
    <span class="number-of-scan">${image}</span> <span class="opis">${29152700 + ((image * 7) % 31)}</span></div></li>`;
  const pages = positions(Math.ceil(shown.count / THUMBNAILS_A_PAGE)).map(
    (each) =>
      `<li class="${each === page ? 'active' : ''}"><a href="?${shown.query}&cur=${each}">${each}</a></li>`,
  );
  return `<ul class="row skan">${here.map(entry).join('')}</ul>
    <div class="pagination-results" style="clear: both">Wyświetlanie ${here[0]} - ${here.at(-1)} z ${shown.count} wyników.</div>
    <ul class="pagination"><li class="disabled"><a href="javascript:;">‹</a></li>${pages.join('')}</ul><script>
    function slide(image) {
      document.querySelector('.ps-iframe')?.remove();
      const frame = Object.assign(document.createElement('iframe'), { className: 'ps-iframe', src: '/viewer/szukaj-slider/' + image + '?${shown.query}' });
      frame.style = 'position: fixed; inset: 0; width: 100%; height: 100%; border: 0';
      document.body.append(frame);
      history.replaceState(null, '', '#scan' + image);
    }
    (onhashchange = () => location.hash && slide(location.hash.slice(5)))();
  </script>`;
}

const szukajSlider = ({ base, image, count }) => `<span class="name">Skan ${image} z ${count}</span>
  <div id="viewer"><img id="scan" src="${base}-w900.jpg" width="600"></div><script>
  scan.onload = () => Object.assign(new Image(), { src: '${base}.jpg', width: 600, onload() { scan.replaceWith(this) } });
</script>`;

// The files' names are not the positions, and two buttons load the neighbours.
function skanoteka(asked) {
  const fileOf = (image) => `${padded(image + 20, 3)}.jpg`;
  const shown = shownAt(
    asked,
    positions(asked.count).find((image) => fileOf(image) === asked.query.get('plik')),
  );
  const button = (words, image) =>
    `<button onclick="location.search = new URLSearchParams({ ...Object.fromEntries(new URLSearchParams(location.search)), plik: '${fileOf(image)}' })">${words}</button>`;
  return `<p>Jednostka: 1826-1835, sygn. 12/345<br>Plik: ${fileOf(shown.image)} (${shown.image} z ${shown.count})</p>
    ${button('Poprzedni', shown.image - 1)} ${button('Następny', shown.image + 1)}
    <div><canvas id="viewer" width="600" height="420"></canvas></div><script>${DRAW_JPEG} draw('${shown.base}.jpg')</script>`;
}

const PAGES = { szukaj, 'szukaj-slider': szukajSlider, skanoteka };

export function mount(archive) {
  for (const [name, body] of Object.entries(PAGES)) mountViewer(archive, name, wholeScan, body);
}

export const CASES = [
  {
    ...{ title: 'Szukaj w Archiwach', name: 'szukaj', size: WHOLE_SIZE },
    reach: (agent, tab, image) => agent.click(tab, `.skan li:nth-child(${image}) a`),
  },
  { title: 'Skanoteka', name: 'skanoteka', query: 'from=images.HOST', size: WHOLE_SIZE, leafs: 'by one' },
];
