/** The server's folders from the top down. Each imports only from the rows below its own. */
const rows = [
  ['cli', 'lsp'],
  ['mcp', 'repair'],
  ['api'],
  ['submission', 'verdict'],
  ['isolate', 'replay', 'reduce', 'checkfix', 'batch', 'export', 'langref'],
  ['explain'],
  ['evidence'],
  ['engine', 'ranking'],
  ['case', 'judges'],
  ['compilers'],
  ['toolchain'],
  ['coverage', 'reproducer'],
  ['ir'],
  ['session'],
  ['process'],
  ['storage', 'search'],
  ['protocol'],
];

const inServer = (folders) => `^server/(${folders.join('|')})/`;

const downwards = rows.flatMap((row, index) =>
  row.map((folder) => ({
    name: `${folder}-imports-only-from-below`,
    severity: 'error',
    from: { path: inServer([folder]) },
    to: { path: '^server/', pathNot: inServer([folder, ...rows.slice(index + 1).flat()]) },
  })),
);

export default {
  forbidden: [
    ...downwards,
    {
      name: 'every-server-folder-has-a-row',
      severity: 'error',
      from: { path: '^server/', pathNot: inServer(rows.flat()) },
      to: {},
    },
    {
      name: 'llvm-and-gcc-keep-apart',
      severity: 'error',
      from: { path: '^server/compilers/(llvm|gcc)/' },
      to: { path: '^server/compilers/(llvm|gcc)/', pathNot: '^server/compilers/$1/' },
    },
    {
      name: 'no-cycle-at-run-time',
      severity: 'error',
      // An operand of IR may be an operation, so what reads IR and what runs it each recurse across their files.
      from: { pathNot: '^server/(ir/reader|judges/builtin)/' },
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
  ],
  options: { includeOnly: '^(server|extension|webview)/', tsPreCompilationDeps: true },
};
