import { failureOf } from '../../protocol/errors.ts';
import type { Passage } from '../../protocol/guard.ts';
import { browser } from '../platform/browser.ts';
import type { Answers } from './answers.ts';
import type { Core } from './core.ts';
import { HOLDING_TITLE, refusalNotice, refusalOverHolding } from './notices.ts';
import type { PausedRequest } from './paused-request.ts';
import type { Effect, Event } from './navigation/events.ts';

interface Place {
  core: Core;
  answers: Answers;
  tabId: number;
  /** The request that the event was about. */
  paused: PausedRequest | undefined;
}

type Outward = Exclude<Effect, { kind: 'set-timer' | 'tell-commit' | 'tell-page' }>;

/** Does one effect in Chrome or with the host, and gives the event that tells how it went. */
export async function perform(
  { core, answers, tabId, paused }: Place,
  effect: Outward,
): Promise<Event | undefined> {
  const { debugging, link } = core;
  switch (effect.kind) {
    case 'let-go':
      return paused?.goOn(true).then(
        () => undefined,
        () => ({ kind: 'failed', id: effect.request.id, cancelled: false }),
      );
    case 'block':
      await paused?.block();
      return;
    case 'redirect':
      await paused?.redirect(effect.url);
      return;
    case 'show-notice': {
      const notice = refusalNotice(effect.notice, effect.request.url);
      await (effect.waits
        ? paused?.show(503, { ...notice, title: HOLDING_TITLE, waits: true })
        : paused?.show(403, notice));
      return;
    }

    case 'attach': {
      const attached = await debugging.attach(tabId).then(
        () => true,
        () => false,
      );
      return { kind: 'attach-ended', attached, url: (await browser.tabs.get(tabId)).url ?? '' };
    }
    case 'detach':
      await debugging.detach(tabId);
      return;
    case 'look': {
      const { url = '', pendingUrl, status } = await browser.tabs.get(tabId);
      const { attachment } = effect;
      return {
        kind: 'looked',
        attachment,
        url,
        isLeaving: pendingUrl !== undefined,
        isLoading: status === 'loading',
      };
    }
    case 'reload':
      await browser.tabs.reload(tabId);
      return;
    case 'open':
      await browser.tabs.update(tabId, { url: effect.url });
      return;
    case 'accept-dialog':
      await debugging.send({ tabId }, 'Page.handleJavaScriptDialog', { accept: true });
      return;
    case 'replace-holding-page':
      await debugging.send({ tabId }, 'Runtime.evaluate', {
        expression: refusalOverHolding(effect.notice, effect.url),
      });
      return;

    case 'judge-request': {
      const { request, turnSlot, continues, judged } = effect;
      const passage = await link
        .call('tab.open', { ...core.asking(tabId, request.url), post: request.isPost, continues })
        .catch((error: unknown): Passage =>
          judged ? { kind: 'refuse', failure: failureOf(error) } : { kind: 'go' },
        );
      return { kind: 'judged', request, turnSlot, passage };
    }
    case 'judge-image': {
      const { refusal } = await link
        .call('tab.judge', { ...core.asking(tabId, effect.request.url), image: true })
        .catch((error: unknown) => ({ refusal: failureOf(error) }));
      return { kind: 'image-judged', request: effect.request, refusal };
    }
    case 'judge-page': {
      const verdict = await link
        .call('tab.judge', { ...core.asking(tabId, effect.url), image: effect.isImage })
        .catch((error: unknown) => ({ refusal: effect.closed ? failureOf(error) : effect.rest }));
      return { kind: 'page-judged', page: effect.page, ...verdict };
    }
    case 'report-answer':
      answers.report(effect.answer);
      return;
    case 'report-blocked':
      core.noteBlocked(tabId, effect.url, effect.code);
      return;
    case 'give-up-slot':
      if (link.state.kind === 'connected') await link.call('tab.left', { tabId });
      return;
  }
}
