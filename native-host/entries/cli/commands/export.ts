import { resolve } from 'node:path';
import { Option } from '@commander-js/extra-typings';
import { usageError } from '../../../../protocol/errors.ts';
import { plainText } from '../../../platform/plain-text.ts';
import { imagesCsv, researchJson, writeExport } from '../../../research/export.ts';
import type { CommandList } from '../command-list.ts';
import { print } from '../terminal.ts';

export default ((command, { run }) =>
  command
    .description('give the research as JSON, or its images as CSV')
    .addOption(
      new Option('--format <format>', 'default: json, and with --to both').choices(['json', 'csv'] as const),
    )
    .option('--to <dir>', 'write research.json and images.csv there, instead of printing')
    .option('--replace', 'write over an earlier export')
    .action(({ format, to, replace }) =>
      run((caller, terminal) => {
        const research = caller.research();
        if (to !== undefined) {
          const paths = writeExport(research, resolve(caller.cwd, to), { format, replace });
          return { json: { paths }, lines: paths.map((path) => `Wrote ${path}`) };
        }
        if (format !== 'csv') print(terminal, { json: researchJson(research), lines: [] }, true);
        else if (terminal.json)
          throw usageError('CSV cannot be printed as JSON.', 'Leave out --json, or give --to DIR.');
        else {
          const csv = imagesCsv(research);
          terminal.stdout.write(terminal.stdout.isTTY ? csv.split('\r\n').map(plainText).join('\n') : csv);
        }
        return undefined;
      }),
    )) satisfies CommandList;
