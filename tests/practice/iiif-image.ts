const NUMBER = String.raw`\d+(?:\.\d+)?`;

/** The pixels that a region names, cut off at the image's edge. Nothing where the server must answer 400. */
function regionOf(text, { width, height }) {
  if (text === 'full') return { left: 0, top: 0, width, height };
  if (text === 'square') {
    const side = Math.min(width, height);
    return { left: (width - side) >> 1, top: (height - side) >> 1, width: side, height: side };
  }
  const inPerCent = new RegExp(`^pct:${NUMBER}(?:,${NUMBER}){3}$`).test(text);
  if (!inPerCent && !/^\d+(?:,\d+){3}$/.test(text)) return undefined;
  const [left, top, across, down] = text
    .replace('pct:', '')
    .split(',')
    .map((each, at) => Math.round(inPerCent ? (each * (at % 2 ? height : width)) / 100 : each));
  const region = { left, top, width: Math.min(across, width - left), height: Math.min(down, height - top) };
  return region.width > 0 && region.height > 0 ? region : undefined;
}

export const scaled = ({ width, height }, by) => ({
  width: Math.max(1, Math.round(width * by)),
  height: Math.max(1, Math.round(height * by)),
});

/** Version 2 enlarges when asked. Version 3 does so only after `^`, and has dropped the size `full`. */
function sizeOf(text, region, version) {
  const mayEnlarge = version === 2 || text.startsWith('^');
  const form = version === 3 ? text.replace(/^\^/, '') : text;
  if (form === 'max' || (form === 'full' && version === 2)) return scaled(region, 1);
  const [, share] = new RegExp(`^pct:(${NUMBER})$`).exec(form) ?? [];
  const [, confined, across, down] = /^(!?)(\d*),(\d*)$/.exec(form) ?? [];
  if ([share, across, down].some((each) => each && Number(each) === 0)) return undefined;
  let size;
  if (share) size = scaled(region, share / 100);
  else if (confined && across && down)
    size = scaled(region, Math.min(across / region.width, down / region.height, mayEnlarge ? Infinity : 1));
  else if (confined) return undefined;
  else if (across && down) size = { width: Number(across), height: Number(down) };
  else if (across || down) size = scaled(region, across ? across / region.width : down / region.height);
  else return undefined;
  return mayEnlarge || (size.width <= region.width && size.height <= region.height) ? size : undefined;
}

/** What `region/size/rotation/quality.format` asks of an image, by Image API 2.1 or 3.0 at level 2. */
export function readImageRequest(path, image, version) {
  const [, regionText, sizeText, rotation, quality, format] =
    /^([^/]+)\/([^/]+)\/(0|90|180|270)\/(default|color|gray)\.(jpg|png)$/.exec(decodeURIComponent(path)) ??
    [];
  const region = regionText && regionOf(regionText, image);
  const size = region && sizeOf(sizeText, region, version);
  return size && { region, size, rotation: Number(rotation), grey: quality === 'gray', format };
}

/** An image's `info.json`. `limits` are `maxWidth` and its kin, which each version states in its own place. */
export function imageInfo(id, { width, height }, version, tiles, limits = {}) {
  const both = {
    '@context': `http://iiif.io/api/image/${version}/context.json`,
    protocol: 'http://iiif.io/api/image',
    ...{ width, height, tiles: [tiles] },
  };
  if (version === 3) return { ...both, id, type: 'ImageService3', profile: 'level2', ...limits };
  const features = { formats: ['jpg', 'png'], qualities: ['default', 'color', 'gray'], ...limits };
  const profile = ['http://iiif.io/api/image/2/level2.json', { ...features, supports: ['sizeAboveFull'] }];
  return { ...both, '@id': id, profile };
}
