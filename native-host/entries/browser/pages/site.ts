import type { Handlers } from '../../../../protocol/rpc.ts';
import type { SITE_METHODS } from '../../../../protocol/site-methods.ts';
import { permit } from '../../../operations/consent/permit.ts';
import { siteAt } from '../../../admission/knowledge.ts';
import { siteCardOf } from '../../../admission/site-card.ts';
import { typedAddress } from '../../../research/input.ts';
import { unblock } from '../../../store/rests.ts';
import type { PageRequester } from './page-scene.ts';
import { activeSites, activityBefore } from './site-activity.ts';

export function siteHandlers(requester: PageRequester): Handlers<typeof SITE_METHODS> {
  const { machine } = requester;
  return {
    'site.card': ({ url }) => siteCardOf(requester, typedAddress(url)),
    async 'site.permit'({ host, permission }) {
      const { woken } = await permit(requester, host, permission ?? undefined);
      await requester.changed('waiting');
      return { woken };
    },
    async 'site.unblock'({ host }) {
      unblock(machine, siteAt(machine, typedAddress(host).host));
      await requester.changed('ledger');
      return null;
    },
    'activity.sites': () => activeSites(machine),
    'activity.list': ({ site, before }) => activityBefore(machine, site, before),
  };
}
