import { Option } from '@commander-js/extra-typings';
import { usageError } from '../../../../protocol/errors.ts';
import { imagesCsv, researchJson, writeExport } from '../../../research/export.ts';
import type { Define } from '../command.ts';
import { plainText, print } from '../output.ts';

export default ((command, run) =>
  command
    .description('give the research as JSON, or its images as CSV')
    .addOption(
      new Option('--format <format>', 'default: json, and with --to both').choices(['json', 'csv'] as const),
    )
    .option('--to <dir>', 'write research.json and images.csv there, instead of printing')
    .option('--replace', 'write over an earlier export')
    .action(({ format, to, replace }) =>
      run((context) => {
        const research = context.research();
        if (to !== undefined) {
          const paths = writeExport(research, to, { format, replace });
          return { json: { paths }, lines: paths.map((path) => `Wrote ${path}`) };
        }
        if (format !== 'csv') print({ json: researchJson(research), lines: [] }, true);
        else if (context.json)
          throw usageError('CSV cannot be printed as JSON.', 'Leave out --json, or give --to DIR.');
        else {
          const csv = imagesCsv(research);
          process.stdout.write(process.stdout.isTTY ? csv.split('\r\n').map(plainText).join('\n') : csv);
        }
        return undefined;
      }),
    )) satisfies Define;
