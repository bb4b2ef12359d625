import type { Address } from '../../../policy/address.ts';
import type { Permission } from '../../../policy/permission.ts';
import { profileAt } from '../../admission/knowledge.ts';
import { permissionOf } from '../../store/permissions.ts';
import { askPermission } from './ask-human.ts';
import type { Caller } from '../../research/caller.ts';
import { permit } from './permit.ts';

export interface PermissionOutcome {
  site: string;
  permission: Permission | undefined;
  /** How many waiting tasks it returned, in all researches. */
  woken: number;
}

export async function grantPermission(
  caller: Caller,
  { href }: Address,
  proposed: Permission,
): Promise<PermissionOutcome> {
  const permission = await askPermission(caller, href, proposed);
  return { ...(await permit(caller.requester(), href, permission)), permission };
}

/** Revoking needs the human too: without `manual`, a site is more open than with it. */
export async function revokePermission(caller: Caller, address: Address): Promise<PermissionOutcome> {
  const requester = caller.requester();
  const site = profileAt(requester, address).permissionSite;
  if (permissionOf(requester.machine, site)) {
    await caller.confirm([{ topic: 'revoke', subject: site, value: '' }]);
    await permit(requester, address.href, undefined);
  }
  return { site, permission: undefined, woken: 0 };
}
