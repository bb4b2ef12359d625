import { getBook } from '../../../../research/books.ts';
import { parseId } from '../../../../research/ids.ts';
import { imageJson, listImages } from '../../../../research/images.ts';
import type { Define } from '../../command.ts';
import { table } from '../../output.ts';

export default ((command, run) =>
  command
    .description('list the images that are filed')
    .argument('[book]', 'only those of this book, such as B1')
    .option('--all', 'also those that were replaced or superseded')
    .action((typed, { all }) =>
      run((context) => {
        const research = context.research();
        const book = typed === undefined ? undefined : getBook(research, parseId('B', typed)).id;
        const json = listImages(research, book)
          .filter((image) => all ?? image.superseded === null)
          .map((image) => imageJson(research, image));
        const rows = json.map(({ recordset, image, width, height, source, region, superseded, path }) => [
          `${recordset}:${image}`,
          `${width}×${height}`,
          [source.way, region && `region ${region}`, superseded && 'superseded'].filter(Boolean).join(', '),
          path,
        ]);
        return {
          json,
          lines:
            rows.length > 0 ? table(rows) : ['No images yet. Add some: strom media add FILE --recordset B1'],
        };
      }),
    )) satisfies Define;
