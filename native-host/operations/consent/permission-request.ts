import type { Address } from '../../../policy/address.ts';
import type { Permission } from '../../../policy/permission.ts';
import { standingAt } from '../../admission/knowledge.ts';
import type { Scene } from '../../admission/scene.ts';
import { permissionOf } from '../../store/permissions.ts';
import { askPermission, requireHuman } from './ask-human.ts';
import type { Petitioner } from './ask-human.ts';
import { permit } from './permit.ts';

export interface PermissionOutcome {
  site: string;
  permission: Permission | undefined;
  /** How many waiting tasks it returned, in all researches. */
  woken: number;
}

type Requester = Petitioner & { scene(): Scene };

export async function grantPermission(
  requester: Requester,
  { href }: Address,
  proposed: Permission,
): Promise<PermissionOutcome> {
  const permission = await askPermission(requester, href, proposed);
  return { ...(await permit(requester.scene(), href, permission)), permission };
}

/** Revoking needs the human too: without `manual`, a site is more open than with it. */
export async function revokePermission(requester: Requester, address: Address): Promise<PermissionOutcome> {
  const scene = requester.scene();
  const site = standingAt(scene, address).permissionSite;
  if (permissionOf(scene.machine, site)) {
    await requireHuman(requester, [{ topic: 'revoke', subject: site, value: '' }]);
    await permit(scene, address.href, undefined);
  }
  return { site, permission: undefined, woken: 0 };
}
