import type { Adapter } from '../probe/adapter.ts';
import { background } from './background.ts';
import { bookReader } from './bookreader.ts';
import { canvas } from './canvas.ts';
import { clover } from './clover.ts';
import { diva } from './diva.ts';
import { image } from './image.ts';
import { leaflet } from './leaflet.ts';
import { mirador } from './mirador.ts';
import { mosaic } from './mosaic.ts';
import { openLayers } from './openlayers.ts';
import { openSeadragon } from './openseadragon.ts';
import { pdfJs } from './pdfjs.ts';
import { tify } from './tify.ts';
import { universalViewer } from './universal-viewer.ts';
import { zoomify } from './zoomify.ts';

/** The most specific first: each leaves alone what an earlier one has recognised. */
export const ADAPTERS: Adapter[] = [
  mirador,
  universalViewer,
  tify,
  clover,
  openSeadragon,
  openLayers,
  leaflet,
  diva,
  bookReader,
  pdfJs,
  zoomify,
  mosaic,
  image,
  canvas,
  background,
];
