import { answer } from '../rig/web-desk.ts';
import { scan } from './scans.ts';

// Each of these is built as the named archive's saved pages are, and none has a manifest.

export const numbers = (count, from = 1) => Array.from({ length: count }, (_, index) => from + index);
export const scanJpeg = (number, width = 900) => scan(Number(number), 900, 600).jpeg(width);
export const html = (body) => answer('text/html; charset=utf-8', `<!doctype html><html><body>${body}`);

/** `/scans/N.jpg` and `/thumbs/N.jpg`. */
export function serveScans(archive, host) {
  archive.route(host, /^\/(scans|thumbs)\/(\d+)\.jpg/, async (request, response, [, kind, number]) =>
    answer('image/jpeg', await scanJpeg(number, kind === 'scans' ? 900 : 300))(request, response),
  );
}

/** Szukaj w Archiwach: numbered thumbnails on several pages, whose last arrow leads to the last page again. */
export function thumbnailPage({
  page = 1,
  count = 7,
  perPage = 3,
  shown = numbers(count),
  link = (n) => `/scans/${n}.jpg`,
} = {}) {
  const last = Math.ceil(shown.length / perPage);
  const item = (n) => `<li> <div class="jednostka-skan">
    <a href="${link(n)}" class="load-photo-slider" data-plikid="${29152743 + 2 * n}" data-liczbawszystkichskanow="${count}">
    <img alt="image.from.unit.number" src="/thumbs/${n}.jpg"> </a>
    <span class="number-of-scan">${n}</span> <span class="opis">${29152743 + 2 * n}</span></div></li>`;
  const fact = (name, value) =>
    `<div class="border-left"><div class="title"> ${name} </div><div class="value"> ${value} </div></div>`;
  const pageLink = (to, words) =>
    `<li><a href="?_Jednostka_delta=${perPage}&amp;_Jednostka_cur=${to}">${words}</a></li>`;
  return `<div class="tytulJednostki"><h2>Geburtsregister</h2></div>
    <div class="metadaneJednostki row">${fact('Reference code', '<p>66/944/0/1/5</p>')}${fact('Dates', '1908 - 1910')}</div>
    <h3 class="h3 g-inline"> Scans (${count}) </h3>
    <ul class="row skan">${shown
      .slice((page - 1) * perPage, page * perPage)
      .map(item)
      .join('')}</ul>
    <ul class="pagination">${numbers(last)
      .map((to) => pageLink(to, to))
      .join('')}
    ${pageLink(Math.min(page + 1, last), '<span class="icon-caret-right"></span>')}</ul>`;
}

export function serveThumbnailPages(archive, host, options = {}) {
  serveScans(archive, host);
  archive.route(host, /^\/jednostka\/\d+(?:\?.*cur=(\d+))?/, (request, response, [, page = '1']) =>
    html(thumbnailPage({ ...options, page: Number(page) }))(request, response),
  );
}

/** Skanoteka: a list of file names. Each has a page that states its position, and names the scan in a script. */
export function serveFilePages(
  archive,
  host,
  { files = ['000', '000a', '001', '002-003'], listed = files } = {},
) {
  serveScans(archive, host);
  const link = (file) =>
    `<td><a href="index.php?op=pg&id=5362&se=&sy=3500&kt=1&plik=${file}.jpg">${file}</a>`;
  archive.route(
    host,
    /^\/id5362-sy3500/,
    html(`<a href="/id5362">Zespół</a><table><tr>${listed.map(link).join('')}</table>`),
  );
  archive.route(host, /plik=([\w-]+)\.jpg$/, (request, response, [, file]) => {
    const n = files.indexOf(file) + 1;
    const page = `<div class="sidebar"><b>Plik:</b><br>${file}.jpg (${n} z ${files.length})</div>
      <canvas></canvas><script>var tagging = '';
      imageObj.src = 'https://${host}/scans/${n}.jpg?dir=wxsk,,&amp;znak=QetV,,'.replace(/&amp;/g, '&');
      ${n < files.length ? `preload('/scans/${n + 1}.jpg');` : ''}</script>`;
    html(page)(request, response);
  });
}

/** Porta fontium: a strip whose first entry is marked, with an index from 0 and no count. */
export function stripPage(count = 4) {
  const item = (n) => `<div class="iip-thumbnail ${n === 1 ? 'active' : ''}" data-osd-index="${n - 1}">
    <div class="iip-thumbnail-number"><p>${n}.</p></div><a href="/scans/${n}.jpg"><img title="${n}.soap-kt_00${n}0"></a></div>`;
  return `<h1 class="title">Census 1921 Neprochovy</h1><div class="iip-thumbnails">${numbers(count).map(item).join('')}</div>`;
}

/** Landesarchiv BW: a drop-down, in which an image that was added later has the highest number in its name. */
export function dropDownPage() {
  const option = (id, index) =>
    `<option value="/scans/${index + 1}.jpg?f=5-475861-${id}.png">Bild ${index + 1}`;
  return `<p id="anzahl">4 Bilder</p><select name="gewaehlteSeite">${[1, 4, 2, 3].map(option).join('')}</select>`;
}

/** A parish's table with a heading, a row of details under each book, and a book that is not online. */
export function parishPage(page) {
  const row = (
    id,
    kind,
    years,
    count,
  ) => `<tr><td>${count ? `<a href="/jednostka/${id}"><span class="fa fa-camera"></span></a>` : ''}
    <td>KB ${id}<td>${kind}<td>${years}<td>${count ?? '–'}</tr><tr class="collapse"><td colspan="5">Lagerungsort: Archiv</tr>`;
  const rows =
    page === 1
      ? row(1, 'Taufen', '1784-1812', 7) + row(2, 'Trauungen<br>Index', '1784-1850', null)
      : row(3, 'Sterbefälle', '1800-1830', '1 204');
  return `<h3>3 Matriken</h3><table class="table"><tr><th><th>Signatur<th>Matrikeltyp<th>Datum<th>Bilder</tr>${rows}</table>
    <a class="page-link" href="${page === 1 ? '?page=2' : 'javascript:;'}">›</a>`;
}
