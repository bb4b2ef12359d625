import { select } from '@clack/prompts';
import { waysOnOffer } from '../../policy/permission.ts';
import type { PermissionWay } from '../../policy/permission.ts';
import type { Standing } from '../../policy/standing.ts';
import { StromError } from '../../protocol/errors.ts';
import type { Context } from '../cli/context.ts';
import { plainText } from '../cli/output.ts';
import { grantPermission } from '../consent/permission-request.ts';
import { browserStatuses } from '../doctor/browser-status.ts';
import { typedAddress } from '../research/input.ts';
import type { TaskPlan } from './plan.ts';

const CHOICES: Record<PermissionWay, string> = {
  slow: "Slowly: strom downloads the scans at a person's pace",
  browser: 'Through the browser: the agent opens and saves each scan',
  manual: 'By hand only: I save the scans myself',
};

async function choose(standing: Standing, ways: PermissionWay[]): Promise<PermissionWay | undefined> {
  const terms =
    standing.termsPages[0] === undefined ? 'Read its terms first.' : `Its terms: ${standing.termsPages[0]}`;
  const choice = await select<PermissionWay | 'later'>({
    message: plainText(`How may scans come from ${standing.entry?.name ?? standing.host}? ${terms}`),
    // Enter alone gives nothing.
    options: [
      { value: 'later', label: 'Not now: its tasks will wait for me' },
      ...ways.map((value) => ({ value, label: CHOICES[value] })),
    ],
  });
  if (typeof choice === 'symbol')
    throw new StromError('declined', 'The run was not started.', 'Start it again with: strom run');
  return choice === 'later' ? undefined : choice;
}

/** Asks, while the human is still here, for the permissions that these tasks will need. */
export async function askForTheNight(context: Context, plans: TaskPlan[], hasChrome: boolean): Promise<void> {
  const lacking = plans.flatMap((plan) => plan.sites).filter(({ way }) => way === 'needs-permission');
  for (const standing of new Map(
    lacking.map((each) => [each.standing.permissionSite, each.standing]),
  ).values()) {
    const ways = waysOnOffer(standing).filter((way) => way !== 'browser' || hasChrome);
    // The extension's window offers the same choice, and has the last word anyway.
    const inWindow = (await browserStatuses(context.machine)).length > 0;
    const way = inWindow ? ways[0] : await choose(standing, ways);
    if (way === undefined) continue;
    try {
      await grantPermission(context, typedAddress(standing.host), { way, detail: 'readable' });
    } catch (error) {
      if (!(error instanceof StromError && error.code === 'declined')) throw error;
    }
  }
}
