import type { Adapter } from '../probe/adapter.ts';
import { background } from './background.ts';
import { canvas } from './canvas.ts';
import { clover } from './clover.ts';
import { image } from './image.ts';
import { leaflet } from './leaflet.ts';
import { mirador } from './mirador.ts';
import { mosaic } from './mosaic.ts';
import { openLayers } from './openlayers.ts';
import { openSeadragon } from './openseadragon.ts';
import { tify } from './tify.ts';
import { universalViewer } from './universal-viewer.ts';

/** The most specific first: each leaves alone what an earlier one has recognised. */
export const ADAPTERS: Adapter[] = [
  mirador,
  universalViewer,
  tify,
  clover,
  openSeadragon,
  openLayers,
  leaflet,
  mosaic,
  image,
  canvas,
  background,
];
