import type { Adapter, FoundPicture } from '../probe/adapter.ts';
import { watchInstances } from '../probe/instances.ts';
import { inViewer, shownArea } from '../probe/layout.ts';

interface PdfDocument {
  numPages: number;
  _transport: { _networkStream?: { source?: { url?: string; disableStream?: boolean } } | null };
  /** Settles once the whole file has come. */
  getDownloadInfo(): Promise<unknown>;
}

interface Viewer {
  container: HTMLElement;
  pdfDocument: PdfDocument | null;
  currentPageNumber: number;
  _pageLabels: string[] | null;
  getPageView(index: number): { div: HTMLElement } | undefined;
}

/** No window holds more pages than this on either side of the current one, at a size that anybody reads. */
const NEARBY = 6;

let viewers: () => Viewer[] = () => [];
const arrived = new WeakMap<PdfDocument, boolean>();

function hasArrived(pdf: PdfDocument): boolean {
  if (!arrived.has(pdf)) {
    arrived.set(pdf, false);
    pdf.getDownloadInfo().then(() => arrived.set(pdf, true), console.debug);
  }
  return arrived.get(pdf) === true;
}

function see(viewer: Viewer): FoundPicture[] {
  const { container: element, pdfDocument: pdf, currentPageNumber } = viewer;
  if (!pdf) return [];
  const seen = { element, viewer: 'PDF viewer', width: 0, height: 0 };
  const { url = '', disableStream } = pdf._transport._networkStream?.source ?? {};
  // Bytes that the page handed over have no address, and a file that comes in parts has no one answer.
  if (!/^https?:/.test(url) || disableStream)
    return [{ ...seen, kind: 'unknown', key: '', area: shownArea(element), state: 'shown' }];

  const file = url.replace(/#.*/, '');
  const positions = Array.from({ length: 2 * NEARBY + 1 }, (_, at) => currentPageNumber - NEARBY + at);
  const leaves = positions.flatMap((position): FoundPicture | [] => {
    const page = viewer.getPageView(position - 1)?.div;
    if (!page) return [];
    return {
      ...{ ...seen, kind: 'whole', key: `${file}#page=${position}`, area: shownArea(page) },
      state: hasArrived(pdf) ? 'shown' : 'loading',
      book:
        pdf.numPages < 2
          ? undefined
          : {
              ...{ id: file, position, count: pdf.numPages, oftenPart: true },
              label: (at) => viewer._pageLabels?.[at - 1] ?? String(at),
              turn: (to) => void (viewer.currentPageNumber = to),
            },
    };
  });
  return inViewer(element, leaves);
}

/** PDF.js. The host takes the page out of the file that the browser received, never off the canvas. */
export const pdfJs: Adapter = {
  watch(changed) {
    viewers = watchInstances<Viewer>('_pageLabels', (made) => 'getPageView' in made, changed);
  },
  look: () => viewers().flatMap(see),
};
