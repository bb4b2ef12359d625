import { toCsv } from '../../protocol/csv.ts';
import { isRecord, jsonOf } from '../platform/json.ts';
import { archiveJson, listArchives } from '../research/archives.ts';
import { bookJson, listBooks } from '../research/books.ts';
import { citationOf } from '../research/citation.ts';
import { findJson } from '../research/find-view.ts';
import { listFinds } from '../research/finds.ts';
import { formatId, parseId } from '../research/ids.ts';
import { imageJson, listImages } from '../research/images.ts';
import { listMarks, marksJson } from '../research/marks.ts';
import type { Research } from '../research/research.ts';
import { listSearches, searchJson } from '../research/searches.ts';
import { tasksJson } from '../research/task-view.ts';
import { notesOf } from '../research/tasks.ts';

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
    finds: listFinds(research).map((find) => findJson(research, find)),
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
    const cited = citationOf(research, image);
    const { archive, book, callNumber, place, years, folio, link, date, confirmed } = cited;
    const { number, path, sha256, width, height, region, superseded, source } = image;
    return [
      ...[formatId('B', image.book), number, archive, book, callNumber, place, years, folio, link, date],
      ...[path, sha256, width, height, region, superseded, source.way, cited.text, cited.numberedBy],
      ...[confirmed === null ? null : String(confirmed), cited.rights, cited.statement],
    ];
  });
  return toCsv([COLUMNS.split(' '), ...rows]);
}

/** Every version's export begins so. One that was saved again with other columns is the user's own. */
export function isExportedCsv(text: string): boolean {
  const headings =
    text
      .replace(/^\uFEFF/, '')
      .split('\r\n', 1)[0]
      ?.split(',') ?? [];
  const ours = COLUMNS.split(' ');
  return headings.length > ours.indexOf('sha256') && headings.every((name, index) => name === ours[index]);
}

export function isExportedJson(text: string): boolean {
  const json = jsonOf(text);
  return isRecord(json) && ['format', 'exported', 'recordsets', 'images'].every((key) => key in json);
}
