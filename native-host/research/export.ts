import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { toCsv } from '../../protocol/csv.ts';
import { StromError } from '../../protocol/errors.ts';
import { checkFolder } from '../platform/given-folder.ts';
import { archiveJson, listArchives } from './archives.ts';
import { bookJson, listBooks } from './books.ts';
import { citationOf } from './citation.ts';
import { formatId, parseId } from './ids.ts';
import { imageJson, listImages } from './images.ts';
import type { Research } from './research.ts';
import { listSearches, searchJson } from './searches.ts';
import { tasksJson } from './task-view.ts';
import { notesOf } from './tasks.ts';

const EXPORT_FORMAT = 1;

/** All that a research holds. `file` is an image's path within the research, wherever that is moved. */
export function researchJson(research: Research): object {
  return {
    format: EXPORT_FORMAT,
    name: research.name,
    exported: research.time(),
    repos: listArchives(research).map(archiveJson),
    recordsets: listBooks(research).map(bookJson),
    tasks: tasksJson(research).map((task) => ({ ...task, notes: notesOf(research, parseId('T', task.id)) })),
    searches: listSearches(research).map((search) => searchJson(research, search)),
    images: listImages(research).map((image) => ({
      ...imageJson(research, image),
      file: image.path,
      citation: citationOf(research, image).text,
    })),
  };
}

const COLUMNS =
  'recordset image archive book call_number place years folio link date file sha256 width height region superseded way citation numbered_by confirmed';

/** A row of headings, and a row for each image that was ever filed. */
export function imagesCsv(research: Research): string {
  const rows = listImages(research).map((image) => {
    const { archive, book, callNumber, place, years, folio, link, date, text, numberedBy, confirmed } =
      citationOf(research, image);
    const { number, path, sha256, width, height, region, superseded, source } = image;
    const cited = [
      formatId('B', image.book),
      number,
      archive,
      book,
      callNumber,
      place,
      years,
      folio,
      link,
      date,
    ];
    return [
      ...cited,
      path,
      sha256,
      width,
      height,
      region,
      superseded,
      source.way,
      text,
      numberedBy,
      confirmed === null ? null : String(confirmed),
    ];
  });
  return toCsv([COLUMNS.split(' '), ...rows]);
}

const FILES = {
  json: {
    name: 'research.json',
    text: (research: Research) => `${JSON.stringify(researchJson(research), null, 2)}\n`,
  },
  csv: { name: 'images.csv', text: imagesCsv },
};

/** Writes the file of one format, or both, and gives their paths. If one may not be written, neither is. */
export function writeExport(
  research: Research,
  to: string,
  { format, replace }: { format?: keyof typeof FILES | undefined; replace?: boolean | undefined },
): string[] {
  checkFolder(resolve(to));
  const files = (format ? [FILES[format]] : Object.values(FILES)).map(({ name, text }) => {
    const path = resolve(to, name);
    const earlier = lstatSync(path, { throwIfNoEntry: false });
    if (earlier && !earlier.isFile())
      throw new StromError('file-access', `${path} is in the way, and is no file.`, 'Choose another folder.');
    if (earlier && !replace)
      throw new StromError(
        'file-exists',
        `${path} is there already.`,
        'Choose another folder, or give --replace.',
      );
    return { path, text: text(research) };
  });
  mkdirSync(resolve(to), { recursive: true });
  for (const { path, text } of files) writeFileSync(path, text);
  return files.map(({ path }) => path);
}
