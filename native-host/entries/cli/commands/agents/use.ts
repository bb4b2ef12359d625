import { excerpt } from '../../../../../policy/words.ts';
import { usageError } from '../../../../../protocol/errors.ts';
import { refreshBrowsers } from '../../../../net/browser-link.ts';
import { checkLines } from '../../../../install/check-lines.ts';
import { TRUST_IN_CODEX } from '../../../../install/set-up.ts';
import { thisInstallation } from '../../../../install/this-installation.ts';
import { SETTINGS, writeSetting } from '../../../../store/settings.ts';
import type { Define } from '../../command.ts';

const NOW = {
  claude: ['Claude Code works for you now.'],
  codex: ['Codex works for you now. You save scans from browser-only archives by hand.', TRUST_IN_CODEX],
  other: [
    'Another agent works for you now. strom has no hook in it, so its own web tools are not guarded.',
    'Give it the text of "strom guide", and "strom mcp" as an MCP server. You save scans from browser-only archives by hand.',
  ],
};

export default ((command, run) =>
  command
    .description('choose the agent, and install what strom has for it')
    .argument('<agent>', SETTINGS['agent.kind'].takes)
    .action((typed) =>
      run(async ({ machine, env }) => {
        const agent = SETTINGS['agent.kind'].parse(typed);
        if (!agent)
          throw usageError(
            `"${excerpt(typed, 40)}" is no agent that strom knows.`,
            'Say claude, codex or other.',
          );
        const installation = thisInstallation(env);
        installation.placeLaunchers();
        const steps = installation.installAgent(agent);
        writeSetting(machine, 'agent.kind', agent);
        await refreshBrowsers(machine);
        const exitCode = steps.every((step) => step.ok) ? 0 : 1;
        return { json: { agent, steps }, lines: [...checkLines(steps), ...NOW[agent]], exitCode };
      }),
    )) satisfies Define;
