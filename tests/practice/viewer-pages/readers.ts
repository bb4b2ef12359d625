import { pdfOf } from '../saved-files.ts';
import { scan } from '../scans.ts';
import { send } from '../scan-server.ts';
import { manifestPath } from '../viewer-manifest.ts';
import { mountViewer, tiledScan } from '../viewers.ts';

const READER = '/pkg/bookreader/BookReader';

function bookReader({ image, query }, options, plugins = []) {
  const scripts = [
    'webcomponents-bundle',
    'jquery-3',
    'BookReader',
    ...plugins.map((name) => `plugins/plugin.${name}`),
  ];
  return `<link rel="stylesheet" href="${READER}/BookReader.css">
    ${scripts.map((name) => `<script src="${READER}/${name}.js"></script>`).join('')}
    <div id="BookReader" style="width: 1200px; height: 660px"></div><script type="module">
    new BookReader({ el: '#BookReader', ui: 'full', bookTitle: 'Baptisms', imagesBaseURL: '${READER}/images/',
      defaults: 'page/n${image - 1}/mode/${query.has('paged') ? 2 : 1}up', ${options} }).init();
    </script>`;
}

const PAGES = {
  // One file for each page, as in the package's README.
  bookreader(shown) {
    const data = [];
    for (let image = 1; image <= shown.count; image++)
      (data[image >> 1] ??= []).push({ ...shown.sizeOf(image), uri: `${shown.pathOf(image)}.jpg` });
    return bookReader(shown, `data: ${JSON.stringify(data)}`, ['url']);
  },

  // The server scales each page to the size on screen, as at the Internet Archive.
  'bookreader-iiif': (shown) =>
    bookReader(
      shown,
      `plugins: { iiif: { manifest: await (await fetch('${manifestPath(shown)}')).json() } }`,
      ['url', 'iiif'],
    ),

  // As in the project's example "simpleviewer".
  pdfjs: ({
    image,
    width,
    height,
    count,
    query,
  }) => `<link rel="stylesheet" href="/pkg/pdfjs/web/pdf_viewer.css">
    <div id="container" style="position: absolute; overflow: auto; width: 1000px; height: 660px"><div class="pdfViewer"></div></div>
    <script type="module" src="/pkg/pdfjs/build/pdf.mjs"></script>
    <script type="module" src="/pkg/pdfjs/web/pdf_viewer.mjs"></script><script type="module">
    pdfjsLib.GlobalWorkerOptions.workerSrc = '/pkg/pdfjs/build/pdf.worker.mjs';
    const eventBus = new pdfjsViewer.EventBus();
    const viewer = new pdfjsViewer.PDFViewer({ container, eventBus });
    eventBus.on('pagesinit', () => Object.assign(viewer, { currentScaleValue: 'page-width', currentPageNumber: ${image} }));
    const inParts = ${query.has('parts')};
    viewer.setDocument(await pdfjsLib.getDocument({ url: '/books/${width}x${height}/${count}.pdf', disableStream: inParts }).promise);
    </script>`,
};

/** Like any server of files, it also sends a range of bytes. */
async function sendBook(request, response, [, ...found]) {
  const [width, height, count] = found.map(Number);
  const jpegs = await Promise.all(
    Array.from({ length: count }, (_, at) => scan(at + 1, width, height).jpeg()),
  );
  const file = pdfOf(
    jpegs.map((jpeg) => ({ jpeg })),
    { size: [width, height] },
  );
  const [, first, last] = /^bytes=(\d+)-(\d+)$/.exec(request.headers.range ?? '')?.map(Number) ?? [];
  if (first === undefined) return send(response, 'application/pdf', file, { 'accept-ranges': 'bytes' });
  response
    .writeHead(206, {
      'content-type': 'application/pdf',
      'content-range': `bytes ${first}-${last}/${file.length}`,
    })
    .end(file.subarray(first, last + 1));
}

export function mount(archive) {
  for (const [name, page] of Object.entries(PAGES)) mountViewer(archive, name, tiledScan, page);
  archive.route(null, /^\/books\/(\d+)x(\d+)\/(\d+)\.pdf$/, sendBook);
}

export const CASES = [
  { title: 'BookReader', name: 'bookreader', scrolls: true, benchOnly: true },
  { title: 'BookReader, spreads', name: 'bookreader', query: 'paged', spreads: true, benchOnly: true },
  { title: 'BookReader, scaled spreads', name: 'bookreader-iiif', query: 'paged', spreads: true },
  { title: 'PDF.js', name: 'pdfjs', scrolls: true, needsCount: true },
  {
    title: 'PDF.js, loading in parts',
    name: 'pdfjs',
    query: 'parts',
    refused: 'unknown-viewer',
    benchOnly: true,
  },
];
