/** The name under which our own scripts show in a page's call stacks. */
const OUR_SCRIPT = 'strom-guard';

/** Code that we run in a page must bear that name, or its requests would count as the agent's. */
export const asOurs = (code: string): string => `${code}\n//# sourceURL=${OUR_SCRIPT}`;

/**
 * Whose code made a request. The agent's `script` asks `direct`ly, or by calling the page's code.
 * `place` is where in that script it does so.
 */
export type Maker = { by: 'page' | 'us' } | { by: 'script'; script: string; place: string; direct: boolean };

interface Call {
  url: string;
  scriptId: string;
  lineNumber: number;
  columnNumber: number;
}

/** The innermost call first. `parent` is what set it off earlier, by a timer or a promise. */
export interface CallStack {
  callFrames: Call[];
  parent?: CallStack | undefined;
}

/** A page's code has an address. What a debugger or an extension runs in it has none, or the extension's. */
const isForeign = ({ url }: Call): boolean => url === '' || url.startsWith('chrome-extension:');

function callsOf(stack: CallStack | undefined): Call[] {
  return stack ? [...stack.callFrames, ...callsOf(stack.parent)] : [];
}

/** The outermost call decides, so what a page runs by `eval` is the page's. */
export function makerOf(stack: CallStack | undefined): Maker {
  const all = callsOf(stack);
  const outermost = all.at(-1);
  if (outermost?.url === OUR_SCRIPT) return { by: 'us' };
  if (!outermost || !isForeign(outermost)) return { by: 'page' };
  const calls = all.filter(({ url }) => url !== OUR_SCRIPT);
  const lastOfPage = calls.findLastIndex((call) => !isForeign(call));
  const { scriptId, lineNumber, columnNumber } = calls[lastOfPage + 1] ?? outermost;
  const place = `${scriptId}:${lineNumber}:${columnNumber}`;
  return { by: 'script', script: scriptId, place, direct: lastOfPage === -1 };
}
