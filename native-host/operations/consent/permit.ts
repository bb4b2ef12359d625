import type { Address } from '../../../policy/address.ts';
import { waysOnOffer } from '../../../policy/permission.ts';
import type { Permission, PermissionWay } from '../../../policy/permission.ts';
import { describeSource, unreadableSite, WAIT_FOR_IMAGES } from '../../../policy/verdict-words.ts';
import { StromError } from '../../../protocol/errors.ts';
import { refreshBrowsers } from '../../net/browser-link.ts';
import { standingAt } from '../../admission/knowledge.ts';
import type { Scene } from '../../admission/scene.ts';
import { typedAddress } from '../../research/input.ts';
import { answerPermissionQuestions } from '../../research/questions.ts';
import { wakeTasksOf } from '../waking.ts';
import { storePermission } from '../../store/permissions.ts';

/** Refuses a permission that would open nothing, before anybody is asked for it. */
export function requireOnOffer(scene: Scene, address: Address, way: PermissionWay): void {
  const standing = standingAt(scene, address);
  const ways = waysOnOffer(standing);
  if (ways.includes(way)) return;

  const name = standing.entry?.name ?? standing.host;
  if (ways.length > 0) {
    const by = describeSource(standing.browserOnlyBy ?? standing.decidedBy);
    const hint = `Ask for the browser instead: strom allow archive ${standing.host} --way browser`;
    if (standing.browserOnlyBy?.kind === 'robots-unreadable')
      throw new StromError('browser-only', ...unreadableSite(name, hint));
    throw new StromError('browser-only', `${name} admits only a browser, by ${by}.`, hint);
  }
  const by = describeSource(standing.decidedBy);
  const [code, why] =
    standing.tier === 'forbidden'
      ? ['forbidden', `it forbids automatic access, by ${by}`]
      : standing.tier === 'manual'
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
  scene: Scene,
  host: string,
  permission: Permission | undefined,
): Promise<{ site: string; woken: number }> {
  const { machine } = scene;
  const address = typedAddress(host);
  if (permission) requireOnOffer(scene, address, permission.way);
  const site = standingAt(scene, address).permissionSite;
  storePermission(machine, site, permission);
  await refreshBrowsers(machine);
  if (permission) await answerPermissionQuestions(machine, site, permission);
  const woken = permission && permission.way !== 'manual' ? await wakeTasksOf(machine, site) : [];
  return { site, woken: woken.length };
}
