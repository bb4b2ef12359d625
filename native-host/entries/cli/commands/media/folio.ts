import { citationOf } from '../../../../research/citation.ts';
import { getImage, imageJson, setFolio } from '../../../../research/images.ts';
import { optionalText, typedImage } from '../../../../research/input.ts';
import { rewriteSidecars } from '../../../../research/sidecar.ts';
import type { Define } from '../../command.ts';

export default ((command, run) =>
  command
    .description("note the book's own folio or page number of an image, for its citation")
    .argument('<image>', 'such as B1:57')
    .argument('<folio>', 'such as 28v; "" clears it')
    .action((typed, folio) =>
      run((context) => {
        const research = context.research();
        const { book, number } = typedImage(typed);
        rewriteSidecars(research, setFolio(research, book, number, optionalText(folio, 'folio')));
        const image = getImage(research, book, number);
        return { json: imageJson(research, image), lines: [citationOf(research, image).text] };
      }),
    )) satisfies Define;
