import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Option } from '@commander-js/extra-typings';
import { toCsv } from '../../../protocol/csv.ts';
import { StromError, usageError } from '../../../protocol/errors.ts';
import { imageRows, researchJson } from '../../research/export.ts';
import type { Research } from '../../research/research.ts';
import type { Define } from '../command.ts';
import { plainText, print } from '../output.ts';

const FORMATS = {
  json: {
    name: 'research.json',
    text: (research: Research) => `${JSON.stringify(researchJson(research), null, 2)}\n`,
  },
  csv: { name: 'images.csv', text: (research: Research) => toCsv(imageRows(research)) },
};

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
          const files = (format ? [FORMATS[format]] : Object.values(FORMATS)).map((file) => ({
            ...file,
            path: join(resolve(to), file.name),
          }));
          const taken = replace ? undefined : files.find(({ path }) => existsSync(path));
          if (taken)
            throw new StromError(
              'file-exists',
              `${taken.path} is there already.`,
              'Choose another folder, or give --replace.',
            );
          mkdirSync(to, { recursive: true });
          for (const { path, text } of files) writeFileSync(path, text(research));
          const paths = files.map(({ path }) => path);
          return { json: { paths }, lines: paths.map((path) => `Wrote ${path}`) };
        }
        if (format !== 'csv') print({ json: researchJson(research), lines: [] }, true);
        else if (context.json)
          throw usageError('CSV cannot be printed as JSON.', 'Leave out --json, or give --to DIR.');
        else {
          const csv = FORMATS.csv.text(research);
          process.stdout.write(process.stdout.isTTY ? csv.split('\r\n').map(plainText).join('\n') : csv);
        }
        return undefined;
      }),
    )) satisfies Define;
