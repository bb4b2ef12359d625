import type { Cell } from '../../protocol/csv.ts';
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
    searches: listSearches(research).map(searchJson),
    images: listImages(research).map((image) => ({
      ...imageJson(research, image),
      file: image.path,
      citation: citationOf(research, image).text,
    })),
  };
}

const COLUMNS =
  'recordset image archive book call_number place years folio link date file sha256 width height region superseded way citation';

/** A row of headings, and a row for each image that was ever filed. */
export function imageRows(research: Research): Cell[][] {
  const rows = listImages(research).map((image) => {
    const { archive, book, callNumber, place, years, folio, link, date, text } = citationOf(research, image);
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
    return [...cited, path, sha256, width, height, region, superseded, source.way, text];
  });
  return [COLUMNS.split(' '), ...rows];
}
