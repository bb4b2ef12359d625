import { worded } from '../../policy/advice.ts';
import { noticePage } from '../../policy/notice-page.ts';
import type { Notice } from '../../policy/notice-page.ts';
import type { Failure } from '../../protocol/errors.ts';

export const HOLDING_TITLE = 'Waiting for its turn';

export function refusalNotice({ message, hint, code }: Failure, url: string): Notice {
  return { title: 'Not opened', reason: message, advice: worded(hint), code, url };
}

export function noticeLine({ message, hint, code }: Failure): string {
  return `strom-guard: ${message} ${worded(hint)} (${code})`;
}

/** A script that puts the refusal in place of a holding page. It leaves any page that has come since. */
export function refusalOverHolding(failure: Failure, url: string): string {
  const html = JSON.stringify(noticePage(refusalNotice(failure, url)));
  return `if (document.title.endsWith(${JSON.stringify(HOLDING_TITLE)}) && location.href.startsWith(${JSON.stringify(url)}))
    document.documentElement.innerHTML = ${html}`;
}
