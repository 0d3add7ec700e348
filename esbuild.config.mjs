import { copyFile, mkdir, readdir } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { build } from 'esbuild';

// Names stay, for stack traces. `keepNames` would do that too, but slows the making of every closure.
const common = {
  bundle: true,
  minifySyntax: true,
  minifyWhitespace: true,
  sourcemap: true,
  outdir: 'dist',
  logLevel: 'warning',
};
const node = { ...common, platform: 'node', target: 'node20', format: 'cjs', external: ['vscode'] };

// They are compiled on the user's machine.
const nativeSources = (await readdir('server', { recursive: true })).filter((path) => /\.(c|cpp|h)$/.test(path));

// server/base/cpp-source.ts loads them when it first needs them.
const treeSitter = ['web-tree-sitter', 'web-tree-sitter/web-tree-sitter.wasm', 'tree-sitter-cpp/tree-sitter-cpp.wasm'];
const { resolve } = createRequire(import.meta.url);
const copied = [...nativeSources.map((path) => `server/${path}`), ...treeSitter.map((name) => resolve(name))];

await mkdir('dist', { recursive: true });
await Promise.all([
  build({ ...node, entryPoints: { cli: 'server/interfaces/cli/main.ts' }, external: ['*-sdk'] }),
  build({
    ...node,
    entryPoints: ['server/interfaces/mcp/mcp-sdk.ts', 'server/operations/repair/openai-sdk.ts'],
    entryNames: '[name]',
    sourcemap: false,
  }),
  build({ ...node, entryPoints: { extension: 'extension/main.ts', server: 'server/interfaces/lsp/main.ts' } }),
  build({ ...node, entryPoints: { worker: 'server/interfaces/lsp/worker.ts' }, external: ['*-sdk'] }),
  build({ ...common, target: 'chrome122', format: 'iife', entryPoints: { panel: 'webview/main.ts' } }),
  ...copied.map((path) => copyFile(path, `dist/${basename(path)}`)),
]);
