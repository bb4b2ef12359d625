import { existsSync, readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { send } from './scan-server.ts';

const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.json': 'application/json',
  '.mjs': 'text/javascript; charset=utf-8',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
};

const fileOf = (path) => new URL(`../../node_modules/.viewers/${path}`, import.meta.url);

/** A file of one of the packages in `libraries.json`, such as `osd-2/build/openseadragon/openseadragon.js`. */
export const libraryText = (path) => readFileSync(fileOf(path), 'utf8');

/** Serves those packages as they were published, under `/pkg/<name>/`. */
export function mountLibraryFiles(archive) {
  archive.route(null, /^\/pkg\/([^?]+)/, (request, response, [, path]) => {
    if (!existsSync(fileOf(path))) return response.writeHead(404).end();
    const type = TYPES[extname(path)] ?? 'application/octet-stream';
    send(response, type, readFileSync(fileOf(path)), { 'cache-control': 'max-age=3600' });
  });
}
