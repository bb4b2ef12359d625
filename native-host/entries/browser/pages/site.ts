import type { Handlers } from '../../../../protocol/rpc.ts';
import type { SITE_METHODS } from '../../../../protocol/site-methods.ts';
import { permit } from '../../../operations/consent/permit.ts';
import { siteAt } from '../../../admission/knowledge.ts';
import { siteCardOf } from '../../../admission/site-card.ts';
import { typedAddress } from '../../../research/input.ts';
import { unblock } from '../../../store/rests.ts';
import type { PageScene } from './page-scene.ts';
import { activeSites, activityBefore } from './site-activity.ts';

export function siteHandlers(scene: PageScene): Handlers<typeof SITE_METHODS> {
  const { machine } = scene;
  return {
    'site.card': ({ url }) => siteCardOf(scene, typedAddress(url)),
    async 'site.permit'({ host, permission }) {
      const { woken } = await permit(scene, host, permission ?? undefined);
      await scene.changed('waiting');
      return { woken };
    },
    async 'site.unblock'({ host }) {
      unblock(machine, siteAt(machine, typedAddress(host).host));
      await scene.changed('ledger');
      return null;
    },
    'activity.sites': () => activeSites(machine),
    'activity.list': ({ site, before }) => activityBefore(machine, site, before),
  };
}
