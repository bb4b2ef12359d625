import { parseAddress } from '../../../policy/address.ts';
import { DEFAULT_DETAIL } from '../../../policy/detail.ts';
import type { Detail } from '../../../policy/detail.ts';
import { needsPermission } from '../../../policy/permission.ts';
import { refusalOf } from '../../../protocol/errors.ts';
import { judge } from '../../admission/judge.ts';
import { standingAt } from '../../admission/knowledge.ts';
import type { Scene } from '../../admission/scene.ts';
import { permissionOf } from '../../store/permissions.ts';

/** Throws the refusal, unless the address passes as an image on way `browser`. It counts nothing. */
export async function passAsImage(scene: Scene, url: string): Promise<void> {
  const verdict = await judge(scene, { url, way: 'browser', image: true, uncounted: true });
  if (verdict.outcome === 'deny') throw refusalOf(verdict);
}

/** The highest detail that may be saved from an address that has passed. */
export function highestDetailAt(scene: Scene, url: string): Detail {
  const address = parseAddress(url);
  if (!address) return 'shown';
  const standing = standingAt(scene, address);
  const permission = permissionOf(scene.machine, standing.permissionSite);
  if (permission?.way === 'browser') return permission.detail;
  return needsPermission(standing) ? DEFAULT_DETAIL : 'full';
}
