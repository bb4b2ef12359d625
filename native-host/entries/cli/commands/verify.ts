import { step, tell } from '../../../../policy/advice.ts';
import type { Advice } from '../../../../policy/advice.ts';
import { RESEARCH_FILE } from '../../../research/research.ts';
import {
  openIfSound,
  problemsWithoutDatabase,
  startDatabaseAnew,
} from '../../../scans/verify/lost-database.ts';
import { repair } from '../../../scans/verify/repair.ts';
import type { Repair } from '../../../scans/verify/repair.ts';
import { survey } from '../../../scans/verify/survey.ts';
import type { Problem } from '../../../scans/verify/survey.ts';
import type { Output } from '../../output.ts';
import type { CommandList } from '../command-list.ts';
import { table } from '../table.ts';

interface Verified {
  checked: number;
  problems: Problem[];
  repaired: Repair[];
  /** The database was made anew from the sidecars. `kept` is where the damaged one lies. */
  rebuilt: { kept: string | null } | null;
}

const REPAIRS = {
  recorded: 'Recorded again from their sidecars',
  found: 'Found under other names, and given their own again',
  sidecar: 'Sidecars written anew',
};

const BY_HAND: Record<Problem['code'], Advice> = {
  missing: tell`Put a missing file back, or have its image saved again. To give it up: ${step('media.withdraw', {}, { images: '<book>:<number>' })}`,
  changed: tell`To keep a changed picture as its image: ${step('media.add', {}, { files: '<file>', recordset: '<book>', image: '<number>' })}`,
  unrecorded: tell`An unrecorded file is left alone. Move it out of media/, and if it is a scan, add it from there: ${step('media.add', {}, { files: '<file>', recordset: '<book>' })}`,
};

function report(verified: Verified, repairs: boolean, research: string | undefined): Output {
  const { checked, problems, repaired, rebuilt } = verified;
  const ok = problems.length === 0;
  const counts = Object.entries(REPAIRS).flatMap(([did, words]) => {
    const count = repaired.filter((each) => each.did === did).length;
    return count > 0 ? `${words}: ${count}.` : [];
  });
  const lines = [
    ...(rebuilt
      ? [
          `${RESEARCH_FILE} was made anew. Tasks, notes and searches are in no sidecar: only a backup has them.`,
        ]
      : []),
    ...(rebuilt?.kept ? [`The damaged one is kept as ${rebuilt.kept}`] : []),
    ...counts,
    ...table(
      problems.map(({ code, recordset, image, path }) => [
        code,
        recordset && image ? `${recordset}:${image}` : '',
        path,
      ]),
    ),
    ok ? `All ${checked} files are as they were filed.` : `Problems: ${problems.length}.`,
    ...(repairs
      ? [...new Set(problems.map(({ code }) => code))].map((code) => BY_HAND[code])
      : ok
        ? []
        : [tell`To mend what can be, with no file deleted: ${step('verify', { repair: true, research })}`]),
  ];
  return { json: { ok, ...verified }, lines, exitCode: ok ? 0 : 1 };
}

export default ((verify, { run }) => {
  verify
    .description('check that every filed scan is there, unchanged and on record')
    .option('--repair', 'find renamed scans, and make lost records again from the sidecars')
    .action(({ repair: repairs = false }) =>
      run((caller, { research: given }) => {
        const { machine } = caller;
        const dir = caller.researchDir();
        const sound = openIfSound(machine, dir);
        if (!sound && !repairs)
          return report(
            { checked: 0, problems: problemsWithoutDatabase(dir), repaired: [], rebuilt: null },
            false,
            given,
          );
        const { research, kept } = sound ? { research: sound, kept: null } : startDatabaseAnew(machine, dir);
        try {
          const repaired = repairs ? repair(research) : [];
          return report({ ...survey(research), repaired, rebuilt: sound ? null : { kept } }, repairs, given);
        } finally {
          research.db.close();
        }
      }),
    );
}) satisfies CommandList;
