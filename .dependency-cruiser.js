/** Each folder of the host imports only from earlier levels and its own. See docs/architecture.md, Layers. */
const HOST_LEVELS = [
  'platform',
  'store',
  'net',
  'admission',
  'research',
  'scans|web',
  'agent|exports|install|run',
  'operations',
  'entries',
];

const PARTS = ['policy', 'protocol', 'extension', 'native-host'];

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });
const hostFolders = (levels) => `^native-host/(${levels.join('|')})/`;

const hostLayers = HOST_LEVELS.slice(0, -1).map((level, index) =>
  forbid('host-layers', { path: hostFolders([level]) }, { path: hostFolders(HOST_LEVELS.slice(index + 1)) }),
);

export default {
  forbidden: [
    forbid('file-cycle', {}, { circular: true }),
    { ...forbid('folder-cycle', { path: `^(${PARTS.join('|')})/` }, { circular: true }), scope: 'folder' },
    forbid('unresolved', {}, { couldNotResolve: true }),
    forbid(
      'policy-stands-alone',
      { path: '^policy/' },
      { path: '^(protocol|extension|native-host|assets)/' },
    ),
    forbid('protocol-knows-no-end', { path: '^protocol/' }, { path: '^(extension|native-host)/' }),
    forbid('ends-apart', { path: '^extension/' }, { path: '^native-host/' }),
    forbid('ends-apart', { path: '^native-host/' }, { path: '^extension/' }),
    forbid('no-tests-or-build', {}, { path: '^(tests|build)/' }),
    forbid('runs-in-browser', { path: '^(policy|protocol|extension)/' }, { dependencyTypes: ['core'] }),
    ...hostLayers,
    // The rule for folders takes a folder and those inside it for one, so these get a direction instead.
    forbid('host-subfolder', { path: '^(native-host/.+)/[^/]+$' }, { path: '^$1/[^/]+/' }),
    forbid('extension-parent', { path: '^extension/.+/' }, { path: '^extension/[^/]+$' }),
    forbid('extension-parent', { path: '^(extension/[^/]+)/.+/' }, { path: '^$1/[^/]+$' }),
    forbid(
      'host-folder-without-layer',
      {
        path: '^native-host/',
        pathNot: [hostFolders(HOST_LEVELS), '^native-host/(strom|host|intake)\\.ts$'],
      },
      {},
    ),
  ],
  options: {
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
    preserveSymlinks: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
      mainFields: ['module', 'main', 'types'],
    },
  },
};
