import { checkLines } from '../../../install/check-lines.ts';
import { examine } from '../../../install/doctor.ts';
import { thisInstallation } from '../../../install/installation.ts';
import type { CommandList } from '../command-list.ts';

export default ((command, { run }) =>
  command.description('check every link from the agent to the browser, and say how to mend it').action(() =>
    run(async (caller) => {
      const checks = await examine(thisInstallation(caller.env), caller);
      const ok = checks.every((check) => check.ok || check.note);
      const verdict = ok ? 'Nothing is broken.' : 'Mend the lines marked FIX, from the top.';
      return { json: { ok, checks }, lines: [...checkLines(checks), '', verdict], exitCode: ok ? 0 : 1 };
    }),
  )) satisfies CommandList;
