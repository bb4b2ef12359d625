import { lstatSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { toCsv } from '../../protocol/csv.ts';
import { StromError } from '../../protocol/errors.ts';
import { checkFolder } from '../platform/given-folder.ts';
import { isRecord, jsonOf } from '../platform/json.ts';
import { replaceTogether } from '../platform/replace-together.ts';
import { archiveJson, listArchives } from './archives.ts';
import { bookJson, listBooks } from './books.ts';
import { citationOf } from './citation.ts';
import { formatId, parseId } from './ids.ts';
import { imageJson, listImages } from './images.ts';
import { listMarks, marksJson } from './marks.ts';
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
    marks: marksJson(listMarks(research)),
    images: listImages(research).map((image) => ({
      ...imageJson(research, image),
      file: image.path,
      citation: citationOf(research, image).text,
    })),
  };
}

const COLUMNS =
  'recordset image archive book call_number place years folio link date file sha256 width height region superseded way citation numbered_by confirmed rights statement';

/** A row of headings, and a row for each image that was ever filed. */
export function imagesCsv(research: Research): string {
  const rows = listImages(research).map((image) => {
    const {
      archive,
      book,
      callNumber,
      place,
      years,
      folio,
      link,
      date,
      text,
      numberedBy,
      confirmed,
      rights,
      statement,
    } = citationOf(research, image);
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
      rights,
      statement,
    ];
  });
  return toCsv([COLUMNS.split(' '), ...rows]);
}

/** Every version's export begins so. One that was saved again with other columns is the user's own. */
function isExportedCsv(text: string): boolean {
  const headings =
    text
      .replace(/^\uFEFF/, '')
      .split('\r\n', 1)[0]
      ?.split(',') ?? [];
  const ours = COLUMNS.split(' ');
  return headings.length > ours.indexOf('sha256') && headings.every((name, index) => name === ours[index]);
}

function isExportedJson(text: string): boolean {
  const json = jsonOf(text);
  return isRecord(json) && ['format', 'exported', 'recordsets', 'images'].every((key) => key in json);
}

const FILES = {
  json: {
    name: 'research.json',
    text: (research: Research) => `${JSON.stringify(researchJson(research), null, 2)}\n`,
    isExport: isExportedJson,
  },
  csv: { name: 'images.csv', text: imagesCsv, isExport: isExportedCsv },
};

function requireReplaceable(
  path: string,
  isExport: (text: string) => boolean,
  replace: boolean | undefined,
): void {
  const earlier = lstatSync(path, { throwIfNoEntry: false });
  if (!earlier) return;
  if (!earlier.isFile())
    throw new StromError('file-access', `${path} is in the way, and is no file.`, 'Choose another folder.');
  if (earlier.size > 0 && !isExport(readFileSync(path, 'utf8'))) {
    const message = `${path} is there already, and is no export of strom's, so it is never written over.`;
    throw new StromError('file-exists', message, 'Choose another folder, or move that file away.');
  }
  if (!replace)
    throw new StromError(
      'file-exists',
      `${path} is there already.`,
      'Choose another folder, or give --replace.',
    );
}

/** Writes the file of one format, or both, and gives their paths. If one cannot be written, neither is. */
export function writeExport(
  research: Research,
  to: string,
  { format, replace }: { format?: keyof typeof FILES | undefined; replace?: boolean | undefined },
): string[] {
  checkFolder(resolve(to));
  const files = format ? [FILES[format]] : Object.values(FILES);
  for (const { name, isExport } of files) requireReplaceable(resolve(to, name), isExport, replace);
  return replaceTogether(
    resolve(to),
    files.map(({ name, text }) => ({ name, content: text(research) })),
  );
}
