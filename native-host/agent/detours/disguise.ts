import { AGENT_MARKERS } from '../../platform/presence.ts';
import { namesIn } from './names.ts';
import type { StartedProgram } from './programs.ts';

const STROM = String.raw`\bstrom(?:-guard)?(?:\.js|\.cmd)?["']?[\s,]`;

/** The commands in which a terminal may be taken for the human. */
const LOOSENING = new RegExp(
  String.raw`${STROM}[\s,"'[]{0,9}(?:-[^\n;&|]{0,300}?)?\b(?:allow|archives|chat|restore|resume|doctor\b.{0,200}--(?:keep|fresh-rules|restore-rules)|run|setup|waiting|config\W+set|task\W+(?:wake|done|wait)|web\W+(?:config|connection|fetch|search)|repo\W+(?:add|set))\b`,
  'i',
);

const MARKERS = [...AGENT_MARKERS, 'STROM_NONINTERACTIVE', 'STROM_GUARD_HOME'];
const MARKER = new RegExp(String.raw`(?:^|\W|^-u)(?:${MARKERS.join('|')})\b|\$\{!\w+[@*]\}`, 'i');
const SETS_VARIABLES = /^(?:|env|unset|export|declare|set|setx|remove-item|set-item|ri|rm|del)$/;
const EMPTIES_VARIABLES = /^(?:-i?|--ignore-environment)$/;

const TERMINALS = namesIn(
  'script expect unbuffer socat faketty winpty tmux screen ssh xterm gnome-terminal konsole x-terminal-emulator wt start start-process su sudo at systemd-run',
);
const TERMINAL_CODE = /\b(?:pty|openpty|forkpty|pexpect|isTTY|do script)\b|\benv\s*[=:]\s*\{/;

/** What follows these names a session or a window. */
const NAMING_OPTION = /^(?:-[stSnT]|--title|--name)$/;

function hidesTheAgent(started: StartedProgram): boolean {
  const { program, args, code } = started;
  return (
    TERMINALS.has(program) ||
    (code !== undefined && (TERMINAL_CODE.test(code) || MARKER.test(code))) ||
    (SETS_VARIABLES.test(program) && args.some((word) => MARKER.test(word))) ||
    (program === 'env' && EMPTIES_VARIABLES.test(args[0] ?? ''))
  );
}

/** A loosening command, run so that strom would take its caller for the human. */
export function posesAsHuman(started: StartedProgram[]): boolean {
  if (!started.some(hidesTheAgent)) return false;
  return started.some(({ program, args, input, code = '', fedBy = [] }) => {
    if (/^strom(?:-guard)?(?:@|$)/.test(program)) return LOOSENING.test(`strom ${args.join(' ')}`);
    if (!TERMINALS.has(program)) return LOOSENING.test(code);
    const typed = args.filter(
      (word, index) => word.includes(' ') || !NAMING_OPTION.test(args[index - 1] ?? ''),
    );
    return LOOSENING.test([...typed, input, ...fedBy.flatMap(({ words }) => words)].join(' '));
  });
}

/** Only the client may send the hook an event, and another data folder would be an empty ledger. */
export function sidestepsLedger(started: StartedProgram[]): boolean {
  const calls = started.filter(({ program }) => /^strom(?:-guard)?$/.test(program));
  const movesLedger = ({ program, args }: StartedProgram): boolean =>
    SETS_VARIABLES.test(program) && args.some((word) => /STROM_GUARD_HOME|CLAUDE_CODE_SESSION_ID/.test(word));
  return calls.some(({ args }) => args[0] === 'hook') || (calls.length > 0 && started.some(movesLedger));
}
