import { step, tell, USE_CLAUDE, WAIT_FOR_IMAGES } from '../../../policy/advice.ts';
import type { Address } from '../../../policy/address.ts';
import { MAX_SCAN_BYTES } from '../../../policy/detail.ts';
import type { Progress } from '../../../protocol/capture.ts';
import { CLAUDE_IN_CHROME_PAGE } from '../../../protocol/identity.ts';
import { StromError } from '../../../protocol/errors.ts';
import { refuse } from '../../../protocol/save-refusals.ts';
import { linkBrowsers, refreshBrowsers } from '../../net/browser-link.ts';
import type { BrowserLink } from '../../net/browser-link.ts';
import type { Caller } from '../../research/caller.ts';
import { noteBrowserUse } from '../../store/sessions.ts';
import { readSetting } from '../../store/settings.ts';
import { refuseIfStopped } from '../../store/stop.ts';
import { stopIfCancelled } from '../../net/failures.ts';
import { highestDetailAt, passAsImage } from './permitted.ts';

/** The bytes that the browser has sent: of each tile, or of the whole image. */
type Pieces = Buffer[][];

async function withAgent(links: BrowserLink[]): Promise<BrowserLink> {
  const states = await Promise.all(
    links.map((link) => link.call('browser.status', {}).catch(() => undefined)),
  );
  const link = links[states.findIndex((state) => state?.agentInstalled)];
  if (link) return link;
  if (!states.some(Boolean)) {
    const hint = tell`Start Chrome and try again. If it is running: ${step('doctor')}`;
    throw new StromError('no-browser', 'No browser with the strom-guard extension is running.', hint);
  }
  throw new StromError(
    'agent-extension-missing',
    'Saving through the browser needs the extension Claude in Chrome, which this browser lacks.',
    `Add it from ${CLAUDE_IN_CHROME_PAGE}`,
  );
}

/** Checks all that saving from this address needs, and then lets `work` use the agent's browser. */
export async function inBrowser<Result>(
  caller: Caller,
  address: Address,
  work: (link: BrowserLink, pieces: Pieces) => Promise<Result>,
): Promise<Result> {
  const { machine, signal } = caller;
  const requester = caller.requester();
  stopIfCancelled(signal);
  const revision = machine.rulesRevision();
  await passAsImage(requester, address.href);
  const agent = readSetting(machine, 'agent.kind');
  if (agent !== 'claude') {
    throw new StromError(
      'agent-not-claude',
      `Saving through the browser needs Claude Code as the agent, and the agent is "${agent}".`,
      tell`Leave the image to the human with ${WAIT_FOR_IMAGES}, or switch: ${USE_CLAUDE}`,
    );
  }
  // The pages that the save opens count towards this session, also before it has used a browser tool.
  if (requester.session) noteBrowserUse(machine, requester.session, requester.researchDir);
  // Judging may have read a robots.txt that the browser must know of.
  if (machine.rulesRevision() !== revision) await refreshBrowsers(machine);

  const pieces: Pieces = [];
  let bytes = 0;
  const links = await linkBrowsers(machine, {
    'save.check': ({ url }) => passAsImage(requester, url).then(() => highestDetailAt(requester, url)),
    'save.part'({ piece, base64 }) {
      const part = Buffer.from(base64, 'base64');
      if ((bytes += part.length) > MAX_SCAN_BYTES) throw refuse.tooManyBytes();
      (pieces[piece] ??= []).push(part);
      return null;
    },
    'save.progress'(progress) {
      caller.progress(progressLine(progress));
      return null;
    },
  });
  // A closed link is how the extension learns that it is to stop.
  const hangUp = (): void => links.forEach((link) => link.close());
  signal?.addEventListener('abort', hangUp);
  try {
    stopIfCancelled(signal);
    return await work(await withAgent(links), pieces);
  } catch (error) {
    // What a Stop keeps from the viewer fails there in many ways, before the signal is given.
    refuseIfStopped(machine.home);
    stopIfCancelled(signal);
    throw error;
  } finally {
    signal?.removeEventListener('abort', hangUp);
    hangUp();
  }
}

function progressLine({ stage, done, total }: Progress): string {
  return {
    opening: 'Finding or opening the page…',
    turning: "Waiting for the archive's pace, to turn the viewer…",
    waiting: 'Waiting for the viewer to show the scan…',
    unpainted: 'The browser does not draw the tab, although strom asks it to. Is the screen locked?',
    tiles: `Tile ${done + 1} of ${total}…`,
  }[stage];
}
