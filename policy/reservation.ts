/** The ways in which a site reserves its content from AI, other than by closing paths. */
export const RESERVATIONS = ['content-signal', 'tdm', 'noai'] as const;
export type Reservation = (typeof RESERVATIONS)[number];

export const CLAUDE_NAMES = ['claude-user', 'claudebot', 'claude-code', 'claude-web', 'anthropic-ai'];

/** Directives of `X-Robots-Tag` that take a value. Any other word before a colon names an agent. */
const WITH_VALUE = /^(?:max-[a-z-]+|unavailable_after)$/;

/** What a `Content-Signal` says of `ai-input`. A no outweighs a yes. */
export function aiInputOf(signals: string): 'yes' | 'no' | undefined {
  const says = (word: string): boolean =>
    new RegExp(`(?:^|[\\s,;])ai-input\\s*=\\s*"?${word}\\b`, 'i').test(signals);
  return (['no', 'yes'] as const).find(says);
}

/** An agent's name holds to the end of its line. */
function saysNoAi(line: string): boolean {
  let bindsUs = true;
  return line
    .toLowerCase()
    .split(',')
    .some((part) => {
      const [, name, rest = ''] = /^\s*(?:([a-z*][\w.-]*)\s*:)?(.*)/s.exec(part) ?? [];
      if (name !== undefined && !WITH_VALUE.test(name))
        bindsUs = ['*', 'strom', 'strom-guard', ...CLAUDE_NAMES].includes(name);
      return bindsUs && /(?:^|\s)no(?:image)?ai(?:\s|$)/.test(rest);
    });
}

/** The reservation that an answer makes, given all the lines of each of its headers. */
export function reservationIn(linesOf: (header: string) => string[]): Reservation | undefined {
  if (linesOf('content-signal').some((line) => aiInputOf(line) === 'no')) return 'content-signal';
  const values = linesOf('tdm-reservation').flatMap((line) => line.split(','));
  if (values.some((value) => value.trim() === '1')) return 'tdm';
  return linesOf('x-robots-tag').some(saysNoAi) ? 'noai' : undefined;
}

/** The same, made by the `meta` elements of a page. */
export function reservationInPage(html: string): Reservation | undefined {
  const elements = html.replace(/<!--.*?(?:-->|$)/gs, '').match(/<meta\s[^<>]*>/gi) ?? [];
  const valueOf = (element: string, attribute: string): string =>
    new RegExp(`\\s${attribute}\\s*=\\s*(?:"([^"]*)"|'([^']*)'|([^\\s/>]*))`, 'i')
      .exec(element)
      ?.slice(1)
      .join('') ?? '';
  return reservationIn((header) => {
    const names = header === 'x-robots-tag' ? ['robots', 'strom', ...CLAUDE_NAMES] : [header];
    return elements
      .filter((element) => names.includes(valueOf(element, 'name').trim().toLowerCase()))
      .map((element) => valueOf(element, 'content'));
  });
}
