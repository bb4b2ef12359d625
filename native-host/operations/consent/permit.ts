import type { Address } from '../../../policy/address.ts';
import { waysOnOffer } from '../../../policy/permission.ts';
import type { Permission, PermissionWay } from '../../../policy/permission.ts';
import { describeSource, unreadableSite, WAIT_FOR_IMAGES } from '../../admission/verdict-words.ts';
import { StromError } from '../../../protocol/errors.ts';
import { refreshBrowsers } from '../../net/browser-link.ts';
import { profileAt } from '../../admission/knowledge.ts';
import type { Requester } from '../../admission/requester.ts';
import { typedAddress } from '../../research/input.ts';
import { answerPermissionQuestions } from '../../research/questions.ts';
import { wakeTasksOf } from '../waking.ts';
import { storePermission } from '../../store/permissions.ts';

/** Refuses a permission that would open nothing, before anybody is asked for it. */
export function requireOnOffer(requester: Requester, address: Address, way: PermissionWay): void {
  const profile = profileAt(requester, address);
  const ways = waysOnOffer(profile);
  if (ways.includes(way)) return;

  const name = profile.entry?.name ?? profile.host;
  if (ways.length > 0) {
    const by = describeSource(profile.browserOnlyBy ?? profile.decidedBy);
    const hint = `Ask for the browser instead: strom allow archive ${profile.host} --way browser`;
    if (profile.browserOnlyBy?.kind === 'robots-unreadable')
      throw new StromError('browser-only', ...unreadableSite(name, hint));
    throw new StromError('browser-only', `${name} admits only a browser, by ${by}.`, hint);
  }
  const by = describeSource(profile.decidedBy);
  const [code, why] =
    profile.tier === 'forbidden'
      ? ['forbidden', `it forbids automatic access, by ${by}`]
      : profile.tier === 'manual'
        ? ['manual-only', `it may be used by hand only, by ${by}`]
        : ['forbidden-path', 'all its paths are closed'];
  throw new StromError(
    code,
    `No permission opens ${name}: ${why}.`,
    `The human saves the images: ${WAIT_FOR_IMAGES}`,
  );
}

/** Stores what the human has decided for the archive of a host. `undefined` revokes. */
export async function permit(
  requester: Requester,
  host: string,
  permission: Permission | undefined,
): Promise<{ site: string; woken: number }> {
  const { machine } = requester;
  const address = typedAddress(host);
  if (permission) requireOnOffer(requester, address, permission.way);
  const site = profileAt(requester, address).permissionSite;
  storePermission(machine, site, permission);
  await refreshBrowsers(machine);
  if (permission) await answerPermissionQuestions(machine, site, permission);
  const woken = permission && permission.way !== 'manual' ? await wakeTasksOf(machine, site) : [];
  return { site, woken: woken.length };
}
