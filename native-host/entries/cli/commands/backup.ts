import { resolve } from 'node:path';
import { Research } from '../../../research/research.ts';
import type { CommandList } from '../command-list.ts';

export default ((command, { run }) =>
  command
    .description('pack the research, your rules and the request log into one ZIP file')
    .requiredOption('--to <file>', 'a new file, such as family.zip')
    .action(({ to }) =>
      run(async (caller) => {
        const { writeBackup } = await import('../../../research/backup/write-backup.ts');
        // A research in doubt is backed up too, with all its databases.
        const research = Research.open(caller.machine, caller.researchDir());
        const json = await writeBackup(research, resolve(caller.cwd, to), caller).finally(() =>
          research.db.close(),
        );
        return {
          json,
          lines: [
            `Wrote ${json.path}: ${json.files} files, ${(json.bytes / 1e6).toFixed(1)} MB.`,
            ...json.leftOut.map(({ path, reason }) => `Left out, since ${reason}: ${path}`),
            ...json.notAsFiled.map(
              (path) => `Missing from the research, or changed since it was filed: ${path}`,
            ),
          ],
        };
      }),
    )) satisfies CommandList;
