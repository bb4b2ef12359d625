import { listPages } from '../../../../scans/capture/book.ts';
import type { Define } from '../../command.ts';
import { table } from '../../output.ts';

export default ((command, run) =>
  command
    .description("list a book's images, as its viewer in the agent's browser gives them")
    .argument('<book>', 'such as B1')
    .option('--at <url>', "the viewer's address, if it is not the book's")
    .action((recordset, { at }) =>
      run(async (context) => {
        const book = await listPages(context, { recordset, at });
        const rows = book.pages.map(({ position, image, label, saved }) => [
          image ?? '-',
          label,
          [saved && 'saved', position === book.position && 'shown'].filter(Boolean).join(', '),
        ]);
        const next = `Save one: strom media save <task> --recordset ${book.recordset} --image <number>`;
        return { json: book, lines: [`${book.recordset} has ${book.count} images.`, ...table(rows), next] };
      }),
    )) satisfies Define;
