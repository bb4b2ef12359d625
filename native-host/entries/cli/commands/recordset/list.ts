import { bookJson, listBooks } from '../../../../research/books.ts';
import type { Define } from '../../command.ts';
import { table } from '../../output.ts';

export default ((command, run) =>
  command.description("list the research's books").action(() =>
    run((context) => {
      const json = listBooks(context.research()).map(bookJson);
      const rows = json.map(({ id, title, repo, callNumber, years, url }) =>
        [id, title, repo, callNumber, years, url].map((cell) => cell ?? ''),
      );
      return {
        json,
        lines: rows.length > 0 ? table(rows) : ['No books yet. Add one: strom recordset add TITLE --url URL'],
      };
    }),
  )) satisfies Define;
