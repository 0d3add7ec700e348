import { copyFileSync, cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { projectRoot, temporaryFolder } from '../support/cli';

test('the npm package works outside the checkout, with no other package', async () => {
  // npm pack always runs `prepare`, which would rebuild dist/ under the other tests. So a copy is packed.
  const copy = temporaryFolder({ 'package.json': JSON.stringify({ ...manifest, scripts: {} }), 'server/a.ts': '' });
  cpSync(join(projectRoot, 'dist'), join(copy, 'dist'), { recursive: true });
  for (const name of ['.npmignore', '.gitignore']) copyFileSync(join(projectRoot, name), join(copy, name));
  const tarball = (await execa('npm', ['pack', '--silent'], { cwd: copy })).stdout;

  const cwd = temporaryFolder({ 'package.json': '{}' });
  await execa('npm', ['install', '--offline', '--no-audit', '--no-fund', join(copy, tarball)], { cwd });
  const installed = (path: string) => existsSync(join(cwd, 'node_modules/faultline', path));
  const runtime = ['dist/runtime.c', 'dist/origins.cpp', 'dist/gcc-origins.c', 'dist/mcp-sdk.js', 'dist/openai-sdk.js'];
  runtime.push('dist/web-tree-sitter.cjs', 'dist/web-tree-sitter.wasm', 'dist/tree-sitter-cpp.wasm');
  expect([...runtime, 'dist/cli.js.map', 'server'].filter(installed)).toEqual(runtime);

  const run = async (...args: string[]) =>
    (await execa(join(cwd, 'node_modules/.bin/faultline'), args, { cwd })).stdout;
  expect(await run('--version')).toBe(manifest.version);
  expect(await run('--help')).toMatch(/^Usage: faultline[^]*check-fix/);
  expect(await run('isolate', join(projectRoot, 'examples/crash.ll'), '--budget', '0')).toMatch(/guilty .*instcombine/);
});
