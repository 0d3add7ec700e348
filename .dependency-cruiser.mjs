/** The server's groups from the top down. Each imports only from those below it. */
const groups = ['interfaces', 'operations', 'components', 'analysis', 'toolchain', 'input', 'ir', 'base'];

const inServer = (folders) => `^server/(${folders.join('|')})/`;
const rule = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    ...groups.map((group, index) =>
      rule(
        `${group}-imports-only-from-below`,
        { path: inServer([group]) },
        { path: '^server/', pathNot: inServer(groups.slice(index)) },
      ),
    ),
    rule(
      'no-interface-imports-the-language-server',
      { path: '^server/interfaces/(?!lsp/)' },
      { path: '^server/interfaces/lsp/' },
    ),
    rule('every-server-folder-is-a-group', { path: '^server/', pathNot: inServer(groups) }, {}),
    rule(
      'only-the-registry-imports-a-component',
      { pathNot: '^server/components/' },
      { path: '^server/components/', pathNot: '^server/components/index\\.ts$' },
    ),
    rule(
      'gcc-imports-no-other-component',
      { path: '^server/components/gcc/' },
      { path: '^server/components/(?!gcc/|family\\.ts)' },
    ),
    rule(
      'no-other-component-imports-gcc',
      { path: '^server/components/(?!gcc/|index\\.ts)' },
      { path: '^server/components/gcc/' },
    ),
    rule('no-cycle-at-run-time', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
  ],
  options: { includeOnly: '^(server|extension|webview)/', tsPreCompilationDeps: true },
};
