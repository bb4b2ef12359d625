import { parseAddress } from '../../../policy/address.ts';
import { DEFAULT_DETAIL } from '../../../policy/detail.ts';
import type { Detail } from '../../../policy/detail.ts';
import { needsPermission } from '../../../policy/permission.ts';
import { refusalOf } from '../../../protocol/errors.ts';
import { judge } from '../../admission/learn-robots.ts';
import { profileAt } from '../../admission/knowledge.ts';
import type { Requester } from '../../admission/requester.ts';
import { permissionOf } from '../../store/permissions.ts';

/** Throws the refusal, unless the address passes as an image on way `browser`. It counts nothing. */
export async function passAsImage(requester: Requester, url: string): Promise<void> {
  const verdict = await judge(requester, { url, way: 'browser', image: true, uncounted: true });
  if (verdict.outcome === 'deny') throw refusalOf(verdict);
}

/** The highest detail that may be saved from an address that has passed. */
export function highestDetailAt(requester: Requester, url: string): Detail {
  const address = parseAddress(url);
  if (!address) return 'shown';
  const profile = profileAt(requester, address);
  const permission = permissionOf(requester.machine, profile.permissionSite);
  if (permission?.way === 'browser') return permission.detail;
  return needsPermission(profile) ? DEFAULT_DETAIL : 'full';
}
