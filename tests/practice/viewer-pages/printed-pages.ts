import { positions, queryWith, shownAt } from '../page-parts.ts';
import { mountViewer, tiledScan } from '../viewers.ts';

/** Two leaves come before the page that is printed as 1. */
const printedOn = (image) => ['i', 'ii'][image - 1] ?? String(image - 2);

// As at American Ancestors, the field and the address hold the printed number, and the total is the last of these.
function printedPages(asked) {
  const labels = positions(asked.count).map(printedOn);
  const shown = shownAt(asked, labels.indexOf(asked.query.get('pageName')) + 1 || undefined);
  const arrow = (name, by) =>
    `<li><span aria-label="${name} page" onclick="go(labels[${shown.image - 1 + by}])">${by < 0 ? '‹' : '›'}</span>`;
  return `<ul class="pagination" style="display: flex; gap: 1em; list-style: none">${arrow('Previous', -1)}<li><h3>Page</h3>
      <li><input id="pages" type="text" aria-label="Page" value="${printedOn(shown.image)}" onchange="go(this.value)">
      <li>of ${labels.at(-1)}${arrow('Next', 1)}</ul>
    <div id="viewer"></div><script src="/pkg/osd-2/build/openseadragon/openseadragon.min.js"></script><script>
    const labels = ${JSON.stringify(labels)};
    const query = new URLSearchParams('${queryWith(shown)}');
    function go(label) {
      query.set('pageName', label);
      if (labels.includes(label)) location.search = query;
    }
    OpenSeadragon({ id: 'viewer', showNavigationControl: false, tileSources: '${shown.base}.dzi' });
  </script>`;
}

export function mount(archive) {
  mountViewer(archive, 'printed-pages', tiledScan, printedPages);
}

// Its book has no recorded count, so the benchmark shows what is filed under a printed number.
export const CASES = [{ title: 'A field of printed page numbers', name: 'printed-pages', benchOnly: true }];
