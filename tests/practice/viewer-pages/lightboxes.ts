import { eachImage, thumbnail, WHOLE_SIZE } from '../page-parts.ts';
import { mountViewer, wholeScan } from '../viewers.ts';

const style = (path) => `<link rel="stylesheet" href="/pkg/${path}">`;
const script = (path) => `<script src="/pkg/${path}"></script>`;
const JQUERY = script('jquery/dist/jquery.min.js');

/** Thumbnails that link to their scans, as each lightbox's documentation has them. */
const gallery = (shown, attributes = () => '') =>
  `<div id="book">${eachImage(shown, (image) => `<a href="${shown.pathOf(image)}.jpg" ${attributes(shown.sizeOf(image))}>${thumbnail(image)}</a>`)}</div>`;

const LIGHTBOXES = {
  Lightbox2: (shown) =>
    style('lightbox/dist/css/lightbox.min.css') +
    gallery(shown, () => 'data-lightbox="book"') +
    JQUERY +
    script('lightbox/dist/js/lightbox.min.js'),

  Fancybox: (shown) =>
    style('fancybox/dist/jquery.fancybox.min.css') +
    gallery(shown, () => 'data-fancybox="book"') +
    JQUERY +
    script('fancybox/dist/jquery.fancybox.min.js'),

  'Magnific Popup': (shown) => `${style('magnific/dist/magnific-popup.css')}${gallery(shown)}${JQUERY}
    ${script('magnific/dist/jquery.magnific-popup.min.js')}
    <script>$('#book').magnificPopup({ delegate: 'a', type: 'image', gallery: { enabled: true } })</script>`,

  Colorbox: (
    shown,
  ) => `${style('colorbox/example1/colorbox.css')}${gallery(shown)}${JQUERY}${script('colorbox/jquery.colorbox-min.js')}
    <script>$('#book a').colorbox({ rel: 'book', maxWidth: '95%', maxHeight: '95%' })</script>`,

  GLightbox: (
    shown,
  ) => `${style('glightbox/dist/css/glightbox.min.css')}${gallery(shown, () => 'class="glightbox"')}
    ${script('glightbox/dist/js/glightbox.min.js')}<script>GLightbox()</script>`,

  PhotoSwipe: (shown) => `${style('photoswipe/dist/photoswipe.css')}
    ${gallery(shown, ({ width, height }) => `data-pswp-width="${width}" data-pswp-height="${height}" target="_blank"`)}<script type="module">
    import Lightbox from '/pkg/photoswipe/dist/photoswipe-lightbox.esm.js';
    new Lightbox({ gallery: '#book', children: 'a', pswpModule: () => import('/pkg/photoswipe/dist/photoswipe.esm.js') }).init();
  </script>`,

  'Viewer.js': (shown) => `${style('viewerjs/dist/viewer.min.css')}
    <div id="book">${eachImage(shown, (image) => `<span>${thumbnail(image, `data-original="${shown.pathOf(image)}.jpg"`)}</span>`)}</div>
    ${script('viewerjs/dist/viewer.min.js')}<script>new Viewer(book, { url: 'data-original' })</script>`,
};

const nameOf = (title) => title.toLowerCase().replace(/\W/g, '-');

export function mount(archive) {
  for (const [title, body] of Object.entries(LIGHTBOXES))
    mountViewer(archive, nameOf(title), wholeScan, body);
}

export const CASES = Object.keys(LIGHTBOXES).map((title) => ({
  needsCount: true,
  ...{ title, name: nameOf(title), size: WHOLE_SIZE },
  benchOnly: !['Fancybox', 'PhotoSwipe', 'Viewer.js'].includes(title),
  reach: (agent, tab, image) => agent.click(tab, `#book > :nth-child(${image}) img`),
}));
