import { copyFile, mkdir } from 'node:fs/promises';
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

await mkdir('dist', { recursive: true });
await Promise.all([
  build({ ...node, entryPoints: { cli: 'server/cli/main.ts' }, external: ['*-sdk'] }),
  build({
    ...node,
    entryPoints: ['server/mcp/mcp-sdk.ts', 'server/repair/openai-sdk.ts'],
    entryNames: '[name]',
    sourcemap: false,
  }),
  build({ ...node, entryPoints: { extension: 'extension/main.ts', server: 'server/lsp/main.ts' } }),
  build({ ...node, entryPoints: { worker: 'server/lsp/worker.ts' }, external: ['*-sdk'] }),
  build({ ...common, target: 'chrome122', format: 'iife', entryPoints: { panel: 'webview/main.ts' } }),
  ...['runtime.c', 'origins.cpp', 'gcc-origins.c'].map((name) => copyFile(`server/coverage/${name}`, `dist/${name}`)),
]);
