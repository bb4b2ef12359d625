import whole from '../.dependency-cruiser.js';

/** The hook starts before every tool call of the agent. Types cost it nothing, so they are left out here. */
export default {
  forbidden: [
    {
      name: 'hook-stays-light',
      severity: 'error',
      from: { path: '^native-host/entries/hook/hook.ts' },
      to: { path: '^(node_modules/zod|native-host/operations)/', reachable: true },
    },
  ],
  options: {
    ...whole.options,
    tsPreCompilationDeps: false,
    // The briefing is loaded once a session, and never for a tool call.
    doNotFollow: { path: ['node_modules', 'entries/hook/briefing'] },
  },
};
