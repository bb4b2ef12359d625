import * as z from 'zod';
import type { PaceSettings } from '../../policy/pace.ts';
import type { Change } from '../../protocol/consent.ts';
import { usageError } from '../../protocol/errors.ts';
import { siteAt } from '../admission/knowledge.ts';
import { siteCardOf } from '../admission/site-card.ts';
import { typedAddress } from '../research/input.ts';
import { paceSettingsOf, storeSiteLimits } from '../store/site-limits.ts';
import { unblock } from '../store/rests.ts';
import { forgetSeen } from '../store/tiers.ts';
import { operation } from './operation.ts';

const input = z.strictObject({
  host: z.string(),
  pace: z.number().positive().optional(),
  perHour: z.int().positive().optional(),
  perSession: z.int().positive().optional(),
  unblock: z.boolean().optional(),
  forget: z.boolean().optional(),
  replace: z.boolean().optional().describe("Drop the site's own limits that are not given"),
});

function loosenings(subject: string, now: PaceSettings, wish: z.output<typeof input>): Change[] {
  const { site, humanSeconds, humanPerHour } = now;
  const unsaid = wish.replace
    ? { pace: humanSeconds, perHour: humanPerHour, perSession: now.perSession }
    : {};
  const {
    pace = unsaid.pace ?? Infinity,
    perHour = unsaid.perHour ?? 0,
    perSession = unsaid.perSession ?? 0,
  } = wish;
  const candidates: [Change['topic'], loosens: boolean | undefined, value: number | ''][] = [
    ['pace', pace < (site.seconds ?? humanSeconds), pace],
    ['perHour', perHour > (site.perHour ?? humanPerHour), perHour],
    ['perSession', perSession > (site.perSession ?? now.perSession), perSession],
    ['unblock', wish.unblock, ''],
    ['forget', wish.forget, ''],
  ];
  return candidates.flatMap(([topic, loosens, value]) =>
    loosens ? [{ topic, subject, value: String(value) }] : [],
  );
}

/** Changes one site's limits: at once where that tightens, and otherwise all or nothing by the human's word. */
export default operation({
  name: 'allow.host',
  input,
  changes: 'rules',
  async run(caller, wish) {
    const { machine } = caller;
    const address = typedAddress(wish.host);
    const site = siteAt(machine, address.host);
    const limits = { seconds: wish.pace, perHour: wish.perHour, perSession: wish.perSession };
    if (![...Object.values(limits), wish.unblock, wish.forget, wish.replace].some(Boolean))
      throw usageError(
        'Say what to change.',
        'Add --pace, --per-hour, --per-session, --unblock or --forget.',
      );
    const requester = caller.requester();
    await caller.confirm(loosenings(site, paceSettingsOf(machine, site), wish));
    machine.db.transaction(() => {
      if (wish.replace) machine.db.run('DELETE FROM site_limits WHERE site = ?', site);
      if (Object.values(limits).some(Boolean)) storeSiteLimits(machine, site, limits);
      if (wish.unblock) unblock(machine, site);
      if (wish.forget) forgetSeen(machine, address.host);
    });
    const card = siteCardOf(requester, address);
    const settings = paceSettingsOf(machine, card.site);
    return { ...card, perSession: settings.site.perSession ?? settings.perSession };
  },
});
