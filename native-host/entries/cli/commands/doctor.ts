import { checkLines } from '../../../install/check-lines.ts';
import { examine } from '../../../install/doctor.ts';
import { thisInstallation } from '../../../install/this-installation.ts';
import type { Define } from '../command.ts';

export default ((command, run) =>
  command.description('check every link from the agent to the browser, and say how to mend it').action(() =>
    run(async (context) => {
      const checks = await examine(thisInstallation(context.env), context);
      const ok = checks.every((check) => check.ok || check.note);
      const verdict = ok ? 'Nothing is broken.' : 'Mend the lines marked FIX, from the top.';
      return { json: { ok, checks }, lines: [...checkLines(checks), '', verdict], exitCode: ok ? 0 : 1 };
    }),
  )) satisfies Define;
