import guide from '../../../../assets/guide.md?raw';
import type { CommandList } from '../command-list.ts';

export default ((command, { run }) =>
  command
    .description('print the method that an agent follows in a research')
    .action(() =>
      run(() => ({ json: { guide }, lines: guide.trimEnd().split(/\r?\n/) })),
    )) satisfies CommandList;
