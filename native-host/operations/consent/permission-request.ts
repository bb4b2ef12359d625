import type { Address } from '../../../policy/address.ts';
import type { Permission } from '../../../policy/permission.ts';
import { profileAt } from '../../admission/knowledge.ts';
import type { Requester } from '../../admission/requester.ts';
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

type Asking = Petitioner & { requester(): Requester };

export async function grantPermission(
  asking: Asking,
  { href }: Address,
  proposed: Permission,
): Promise<PermissionOutcome> {
  const permission = await askPermission(asking, href, proposed);
  return { ...(await permit(asking.requester(), href, permission)), permission };
}

/** Revoking needs the human too: without `manual`, a site is more open than with it. */
export async function revokePermission(asking: Asking, address: Address): Promise<PermissionOutcome> {
  const requester = asking.requester();
  const site = profileAt(requester, address).permissionSite;
  if (permissionOf(requester.machine, site)) {
    await requireHuman(asking, [{ topic: 'revoke', subject: site, value: '' }]);
    await permit(requester, address.href, undefined);
  }
  return { site, permission: undefined, woken: 0 };
}
