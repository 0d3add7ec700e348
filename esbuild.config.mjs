import { copyFile, mkdir } from 'node:fs/promises';
import { build } from 'esbuild';

const common = { bundle: true, minify: true, keepNames: true, sourcemap: true, outdir: 'dist', logLevel: 'warning' };
const node = { ...common, platform: 'node', target: 'node20', format: 'cjs', external: ['vscode'] };

await mkdir('dist', { recursive: true });
await Promise.all([
  build({ ...node, entryPoints: { cli: 'server/cli/main.ts' } }),
  build({ ...node, entryPoints: { extension: 'extension/main.ts', server: 'server/lsp/main.ts' } }),
  build({ ...node, entryPoints: { worker: 'server/lsp/worker.ts' } }),
  build({ ...common, target: 'chrome122', format: 'iife', entryPoints: { panel: 'webview/main.ts' } }),
  copyFile('server/coverage/runtime.c', 'dist/runtime.c'),
]);
