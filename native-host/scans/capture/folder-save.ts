import { join, resolve } from 'node:path';
import { evidenceOf } from '../../../policy/numbered-by.ts';
import { usageError } from '../../../protocol/errors.ts';
import { checkFolder } from '../../platform/given-folder.ts';
import { checkNotWhole, noWholeBooksAt } from '../../research/book-limits.ts';
import type { Caller } from '../../research/caller.ts';
import { formatRegion } from '../../research/images.ts';
import { typedAddress, typedInteger, typedRegion, wholeAddress } from '../../research/input.ts';
import { listedCount } from './book.ts';
import { writeScanFile } from './scan-file.ts';
import type { SaveRequest } from './save-job.ts';
import { saveSeries } from './series.ts';
import type { Series } from './series.ts';
import { takeImage } from './take.ts';
import { typedRange } from './typed-range.ts';
import { withView } from './view.ts';

/** Saves images as `DIR/N.jpg`, with no task and no record. */
export async function saveIntoFolder(
  caller: Caller,
  typed: SaveRequest & { to: string; offset?: string | undefined },
): Promise<Series> {
  const range = typedRange(typed.image);
  const region = typed.region === undefined ? undefined : typedRegion(typed.region);
  if (range.book !== undefined) throw usageError('--to knows no books.', 'Give only numbers: --image 40-45');
  if (typed.at === undefined)
    throw usageError('--to needs the address of the image.', 'Give --at <address>.');
  const address = typedAddress(typed.at);
  const wanted = {
    ...{ address, region, detail: typed.detail, turn: range.isRange },
    // By this name the browser finds the tab again, wherever turning has taken it.
    book: range.isRange ? wholeAddress(address) : undefined,
    offset: typedInteger(typed.offset ?? '0', '--offset', -100_000, 100_000),
  };
  const dir = resolve(caller.cwd, typed.to);
  checkFolder(dir);
  const host = range.numbers.length > 1 && noWholeBooksAt(caller.machine, [address.href]);
  if (host) checkNotWhole(host, { ...wanted, count: await listedCount(caller, wanted) }, range.numbers);

  // The folder may be another tool's inbox, which would take a view for a scan.
  const views = join(caller.machine.home, 'views');
  return saveSeries(range, caller, {
    take: (number, each) =>
      takeImage(
        each,
        { ...wanted, number },
        async ({ bytes, source, original, region: taken, numberedBy }) => {
          const part = taken ? formatRegion(taken) : null;
          const stem = part === null ? number : `${number} region ${part}`;
          const file = await writeScanFile(dir, stem, bytes, each.signal);
          const about = {
            recordset: null,
            image: number,
            region: part,
            original,
            source,
            ...evidenceOf({ numberedBy }),
          };
          return withView(
            { ...file, ...about, via: 'host', woken: [], displaced: [], alreadyFiled: false },
            views,
            bytes,
          );
        },
      ),
  });
}
