import type {
  heif_error,
  heif_image,
  heif_image_handle,
  MainModule,
} from 'libheif-js/libheif-wasm/libheif.js';
import { checkPixels } from './limits.ts';
import { packRows } from './pixels.ts';
import type { Pixels } from './pixels.ts';
import { Refusal } from './refusal.ts';

/** libheif holds the picture three times over, and has 2 GB. */
const MOST_PIXELS = 120_000_000;

/** The package declares these as `any`. */
interface Decoded {
  image: heif_image;
  channels: [{ width: number; height: number; stride: number; data: Uint8Array }];
}

let library: Promise<MainModule> | undefined;

export function loadHeif(): Promise<MainModule> {
  return (library ??= import('libheif-js/libheif-wasm/libheif.js').then(({ default: load }) => load()));
}

function orRefusal<T extends object>(heif: MainModule, result: T | heif_error): T {
  if (!('code' in result)) return result;
  const { heif_error_Unsupported_feature, heif_error_Unsupported_filetype, heif_error_Plugin_loading_error } =
    heif.heif_error_code;
  const unsupported = [
    heif_error_Unsupported_feature,
    heif_error_Unsupported_filetype,
    heif_error_Plugin_loading_error,
  ];
  if (unsupported.some((code) => code === result.code))
    throw new Refusal('unsupported-format', { format: 'HEIF' });
  throw new Refusal('damaged');
}

/** The main picture, turned and cropped as the file says. The package's own decoder class would print its errors. */
export function decodeHeic(heif: MainModule, bytes: Buffer): Pixels {
  const context = heif.heif_context_alloc();
  let handle: heif_image_handle | undefined;
  try {
    const read = heif.heif_context_read_from_memory(context, bytes);
    if (read.code !== heif.heif_error_code.heif_error_Ok) orRefusal(heif, read);
    handle = orRefusal<heif_image_handle>(
      heif,
      heif.heif_js_context_get_primary_image_handle(context) as heif_image_handle | heif_error,
    );
    const [width, height] = [
      heif.heif_image_handle_get_width(handle),
      heif.heif_image_handle_get_height(handle),
    ];
    checkPixels({ width, height }, MOST_PIXELS);
    const { image, channels } = orRefusal<Decoded>(
      heif,
      heif.heif_js_decode_image2(
        handle,
        heif.heif_colorspace.heif_colorspace_RGB,
        heif.heif_chroma.heif_chroma_interleaved_RGBA,
      ) as Decoded | heif_error,
    );
    const [rows] = channels;
    const pixels = packRows(rows.data, rows.stride, rows, 4);
    heif.heif_image_release(image);
    return pixels;
  } finally {
    if (handle) heif.heif_image_handle_release(handle);
    heif.heif_context_free(context);
  }
}
