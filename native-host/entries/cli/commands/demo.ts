import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { packageFile } from '../../../platform/package-files.ts';
import type { CommandList } from '../command-list.ts';

export default ((command, { run }) =>
  command.description('watch it all work on a practice archive, touching nothing of yours').action(() =>
    run(async (_, { json }) => {
      const demo = spawn(
        process.execPath,
        [packageFile('dist', 'demo', 'demo.js'), ...(json ? ['--json'] : [])],
        { stdio: 'inherit' },
      );
      // The terminal interrupts the demo too, which then has its browser to close.
      process.on('SIGINT', () => undefined);
      process.on('SIGTERM', () => demo.kill());
      const [code] = (await once(demo, 'exit')) as [number | null];
      return { json: [], jsonLines: true, lines: [], exitCode: code ?? 1 };
    }),
  )) satisfies CommandList;
