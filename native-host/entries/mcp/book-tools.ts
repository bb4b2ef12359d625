import * as z from 'zod';
import bookCoverage from '../../operations/book-coverage.ts';
import listArchives from '../../operations/list-archives.ts';
import listBooks from '../../operations/list-books.ts';
import recordArchive from '../../operations/record-archive.ts';
import recordBook from '../../operations/record-book.ts';
import removeBook from '../../operations/remove-book.ts';
import { tool } from './tool.ts';
import type { Tool } from './tool.ts';

export const BOOK_TOOLS: Tool[] = [
  tool({
    name: 'repo',
    operation: recordArchive,
    command: 'repo add',
    effect: 'adds',
    description: 'Records an archive that the research works with. It opens nothing to you.',
    input: recordArchive.input
      .omit({ id: true })
      .extend({ name: z.string(), url: z.string().describe('Its website') }),
    answer: ({ archive }) => ({ json: archive }),
  }),
  tool({
    name: 'repo_set',
    operation: recordArchive,
    command: 'repo set',
    effect: 'changes',
    description: "Corrects an archive's name.",
    input: z.strictObject({ id: z.string().describe('Such as R1'), name: z.string() }),
    answer: ({ archive }) => ({ json: archive }),
  }),
  tool({
    name: 'repos',
    operation: listArchives,
    command: 'repo list',
    effect: 'reads',
    description: "Lists the research's archives, each with its tier.",
  }),
  tool({
    name: 'recordset',
    operation: recordBook,
    command: 'recordset add, set',
    effect: 'changes',
    online: true,
    description:
      'Records a book or, with its id, changes the fields given. An empty value clears its field. ' +
      'Given only a url, it reads the title, call number, place, years and count from the archive.',
  }),
  tool({
    name: 'recordsets',
    operation: listBooks,
    command: 'recordset list',
    effect: 'reads',
    description: "Lists the research's books.",
  }),
  tool({
    name: 'recordset_remove',
    operation: removeBook,
    command: 'recordset remove',
    effect: 'changes',
    description: 'Removes a book; no file is deleted. For what the human wrote, they are asked.',
  }),
  tool({
    name: 'coverage',
    operation: bookCoverage,
    command: 'recordset coverage',
    effect: 'reads',
    description: "Tells a book's searched, saved and unseen images apart.",
  }),
];
