// Runs programs that have a mistake of their own through clang and GCC, and counts those that are blamed on the compiler.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';

const folder = join(import.meta.dirname, 'mistakes');
const cli = join(import.meta.dirname, '../../dist/cli.js');
const toolchains = { clang: 'stock-llvm-19', gcc: 'stock-gcc-12' };
const names = process.argv.length > 2 ? process.argv.slice(2) : readdirSync(folder);

const statuses = {};
for (const name of names) {
  for (const [compiler, toolchain] of Object.entries(toolchains)) {
    const args = [
      cli,
      'isolate',
      name,
      '--quiet',
      '--budget',
      '0',
      '--compiler',
      compiler,
      '--toolchain',
      toolchain,
      '--',
      '-O2',
    ];
    const { exitCode, all } = await execa(process.execPath, args, { cwd: folder, reject: false, all: true });
    statuses[exitCode] = (statuses[exitCode] ?? 0) + 1;
    console.log(exitCode, name, compiler, all.replace(/\s+/g, ' ').slice(0, 300));
  }
}
console.log('Runs by exit status:', statuses);
process.exitCode = statuses[0] ? 1 : 0;
