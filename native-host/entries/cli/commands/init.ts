import { resolve } from 'node:path';
import { shellWord } from '../../../../policy/words.ts';
import { safeName } from '../../../research/file-name.ts';
import { typedText } from '../../../research/input.ts';
import { databaseGone, hasFiledScans } from '../../../research/research-folder.ts';
import { Research } from '../../../research/research.ts';
import type { CommandList } from '../command-list.ts';

export default ((command, { run }) =>
  command
    .description('start a research')
    .argument('<name>', 'its name, such as the family')
    .option('--dir <dir>', 'its folder (default: a new one of that name, here)')
    .action((typed, options) =>
      run(({ machine, cwd }) => {
        const name = typedText(typed, 'name');
        const folder = resolve(cwd, options.dir ?? safeName(name, 80));
        const remains = hasFiledScans(folder) && databaseGone(folder);
        if (remains) throw remains;
        const { dir, db } = Research.create(machine, folder, name);
        db.close();
        return { json: { name, dir }, lines: [`Started "${name}" in ${dir}`, `Next: cd ${shellWord(dir)}`] };
      }),
    )) satisfies CommandList;
