import { readSync } from 'node:fs';
import { failureOf, systemCode } from '../../protocol/errors.ts';
import { pause } from '../store/clock.ts';
import { answerText, refuse } from './answer.ts';
import type { Answer } from './answer.ts';
import { MAX_EVENT_BYTES, parseAgentEvent } from './event.ts';
import type { AgentEvent } from './event.ts';
import { isWebTool, respond } from './routing.ts';

/** A hook that its client times out lets the tool run, so this one gives up first. */
const DEADLINE_MS = 100_000;

/** Reads without `process.stdin`, whose streams take longer to load than most events take to judge. */
function readInput(): string {
  const chunks: Buffer[] = [];
  for (let size = 0; size <= MAX_EVENT_BYTES;) {
    const chunk = Buffer.allocUnsafe(64 * 1024);
    try {
      const length = readSync(0, chunk);
      if (length === 0) break;
      chunks.push(chunk.subarray(0, length));
      size += length;
    } catch (error) {
      if (systemCode(error) !== 'EAGAIN') break;
      pause(2);
    }
  }
  return Buffer.concat(chunks).toString();
}

/** An event that cannot be read is refused, unless what is left of it shows that it is no web tool's. */
function answerUnreadable(text: string): Answer | undefined {
  const field = (name: string): string | undefined =>
    new RegExp(`"${name}"\\s*:\\s*"([^"]+)"`).exec(text)?.[1];
  if ((field('hook_event_name') ?? 'PreToolUse') !== 'PreToolUse') return undefined;
  if (!isWebTool(field('tool_name') ?? 'WebFetch')) return undefined;
  const message = "The hook's input is not an event of the agent's client, so the tool was not judged.";
  return refuse({ code: 'bad-input', message, hint: 'Try once more; if it stays, run: strom doctor' });
}

/** Errors deny, but only what could reach the web. */
function answerFailure(event: AgentEvent, error: unknown): Answer | undefined {
  const failure = failureOf(error);
  const message = `${failure.message} Web tools are closed until this is mended.`;
  if (event.name === 'SessionStart') return { additionalContext: `strom: ${message} ${failure.hint}` };
  return event.name === 'PreToolUse' && isWebTool(event.tool) ? refuse({ ...failure, message }) : undefined;
}

async function answerEvent(event: AgentEvent): Promise<Answer | undefined> {
  try {
    return await respond(event);
  } catch (error) {
    return answerFailure(event, error);
  }
}

function say(eventName: string, answer: Answer | undefined, then?: () => void): void {
  if (answer) process.stdout.write(answerText(eventName, answer), then);
  else then?.();
}

/** Judges the event on stdin. It always exits with 0: the answer is in what it prints. */
export async function runHook(options: { agent?: AgentEvent['agent']; research?: string }): Promise<number> {
  const text = readInput();
  const event = parseAgentEvent(text, options.agent);
  if (!event) {
    say('PreToolUse', answerUnreadable(text));
    return 0;
  }
  const giveUp = (): void =>
    say(event.name, answerFailure(event, new Error('judging took too long')), () => process.exit(0));
  const deadline = setTimeout(giveUp, DEADLINE_MS);
  say(event.name, await answerEvent({ ...event, cwd: options.research ?? event.cwd }));
  clearTimeout(deadline);
  return 0;
}
