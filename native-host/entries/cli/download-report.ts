import { exitCodeOf } from '../../../protocol/errors.ts';
import type { Output } from './output.ts';
import { filingReport } from './filing-report.ts';
import type { Research } from '../../research/research.ts';
import type { Downloaded } from '../../scans/download/downloader.ts';

/** A run that failed midway is an error that also says what came. */
export function downloadReport(
  research: Research,
  { missing, failure, ...filing }: Downloaded,
): Output & { json: object } {
  const { json, lines } = filingReport(research, filing);
  const filed = { taken: json.taken, refused: json.refused, woken: json.woken, missing };
  if (!failure) return { json: filed, lines };
  const came = filing.taken.length + filing.refused.length > 0 ? lines : [];
  return {
    json: { status: 'error', ...failure, ...filed },
    lines: [...came, `${failure.message} ${failure.hint}`],
    exitCode: exitCodeOf(failure.code),
  };
}
