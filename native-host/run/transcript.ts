import * as z from 'zod';
import { jsonOf } from '../json.ts';
import { CHROME } from './agent-launch.ts';

export type BrowserFailure = 'not-painted' | 'not-connected';

const block = z.object({
  type: z.string(),
  id: z.string().optional(),
  name: z.string().optional(),
  input: z.unknown().optional(),
  tool_use_id: z.string().optional(),
  content: z.unknown().optional(),
});

const event = z.union([
  z.object({ type: z.enum(['assistant', 'user']), message: z.object({ content: z.array(block) }) }),
  z.object({ type: z.literal('result'), is_error: z.boolean(), result: z.string().optional() }),
]);

const SAVING = /\bmedia (?:save|pages)\b|^mcp__strom-guard__\w*(?:save|pages)/;
const NOT_PAINTED = /did not draw the tab/;
const NOT_CONNECTED =
  /Browser extension is not connected|The browser was closed midway|No browser with the strom-guard extension|program on this computer does not answer/;

/** What a session's stream of events says about how it went. */
export class Transcript {
  /** A later call that gets through clears it. */
  browserFailure: BrowserFailure | undefined;
  result: { failed: boolean; text: string } | undefined;
  readonly #calls = new Map<string, 'save' | 'chrome'>();

  read(line: string): void {
    const { data } = event.safeParse(jsonOf(line));
    if (!data) return;
    if (data.type === 'result') this.result = { failed: data.is_error, text: data.result ?? '' };
    else for (const each of data.message.content) this.#see(each);
  }

  #see({
    type,
    id = '',
    name = '',
    input,
    tool_use_id: answered = '',
    content,
  }: z.infer<typeof block>): void {
    if (type === 'tool_use') {
      if (name.startsWith(CHROME)) this.#calls.set(id, 'chrome');
      else if (SAVING.test(`${name} ${JSON.stringify(input)}`)) this.#calls.set(id, 'save');
    }
    const call = this.#calls.get(answered);
    if (type !== 'tool_result' || !call) return;
    this.#calls.delete(answered);
    // Only the start counts: further on stands a page's own text, which may say anything.
    const said = JSON.stringify(content ?? '').slice(0, call === 'save' ? 2000 : 80);
    if (call === 'save' && NOT_PAINTED.test(said)) this.browserFailure = 'not-painted';
    else if (NOT_CONNECTED.test(said)) this.browserFailure = 'not-connected';
    else if (call === 'save' || this.browserFailure === 'not-connected') this.browserFailure = undefined;
  }
}
