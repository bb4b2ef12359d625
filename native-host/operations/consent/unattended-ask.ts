import type { Address } from '../../../policy/address.ts';
import { exceeds } from '../../../policy/detail.ts';
import type { Permission } from '../../../policy/permission.ts';
import { WAIT_FOR_IMAGES } from '../../admission/verdict-words.ts';
import { StromError } from '../../../protocol/errors.ts';
import type { PermissionAsk } from '../../../protocol/waiting-methods.ts';
import { profileAt } from '../../admission/knowledge.ts';
import type { Requester } from '../../admission/requester.ts';
import { formatId } from '../../research/ids.ts';
import { addPermissionQuestion } from '../../research/questions.ts';
import type { Research } from '../../research/research.ts';
import { permissionOf } from '../../store/permissions.ts';
import { requireOnOffer } from './permit.ts';

function answeredAlready(given: Permission | undefined, wish: Permission): string | undefined {
  if (given?.way === 'manual') return `They save these images by hand: ${WAIT_FOR_IMAGES}`;
  const suffices = given?.way === wish.way && !exceeds(wish.detail, given.detail);
  return suffices ? 'They have given this permission already, so go on.' : undefined;
}

/** Leaves a run's wish for a permission where the human will find it. Gives the refusal that the agent reads. */
export function askLater(
  requester: Requester,
  research: Research,
  address: Address,
  wish: Omit<PermissionAsk, 'host'>,
): StromError {
  requireOnOffer(requester, address, wish.way);
  const site = profileAt(requester, address).permissionSite;
  const cause = 'Only the human can decide this, and this run is unattended.';
  const answer = answeredAlready(permissionOf(requester.machine, site), wish);
  if (answer !== undefined) return new StromError('needs-human', cause, answer);
  const task = addPermissionQuestion(research, site, { host: address.host, ...wish });
  return new StromError(
    'needs-human',
    `${cause} The question now waits for them as ${formatId('T', task)}.`,
    `Add no request for it. So that your task returns with the permission: ${WAIT_FOR_IMAGES}`,
  );
}
