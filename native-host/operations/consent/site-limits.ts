import type { Address } from '../../../policy/address.ts';
import type { PaceSettings } from '../../../policy/pace.ts';
import type { Change } from '../../../protocol/consent.ts';
import { refreshBrowsers } from '../../net/browser-link.ts';
import { siteAt } from '../../admission/knowledge.ts';
import { paceSettingsOf, storeSiteLimits } from '../../store/permissions.ts';
import { unblock } from '../../store/rests.ts';
import { forgetSeen } from '../../store/tier-notes.ts';
import type { Caller } from '../../research/caller.ts';

export type SiteWish = PaceSettings['site'] & { unblock?: boolean; forget?: boolean };

function loosenings(subject: string, now: PaceSettings, wish: SiteWish): Change[] {
  const { seconds = Infinity, perHour = 0, perSession = 0 } = wish;
  const candidates: [Change['topic'], loosens: boolean | undefined, value: number | ''][] = [
    ['pace', seconds < (now.site.seconds ?? now.humanSeconds), seconds],
    ['perHour', perHour > (now.site.perHour ?? now.humanPerHour), perHour],
    ['perSession', perSession > (now.site.perSession ?? now.perSession), perSession],
    ['unblock', wish.unblock, ''],
    ['forget', wish.forget, ''],
  ];
  return candidates.flatMap(([topic, loosens, value]) =>
    loosens ? [{ topic, subject, value: String(value) }] : [],
  );
}

/** Changes one site's limits: at once where that tightens, and otherwise all or nothing by the human's word. */
export async function changeSite(caller: Caller, { host }: Address, wish: SiteWish): Promise<void> {
  const { machine } = caller;
  const site = siteAt(machine, host);
  await caller.confirm(loosenings(site, paceSettingsOf(machine, site), wish));
  machine.db.transaction(() => {
    storeSiteLimits(machine, site, wish);
    if (wish.unblock) unblock(machine, site);
    if (wish.forget) forgetSeen(machine, host);
  });
  await refreshBrowsers(machine);
}
