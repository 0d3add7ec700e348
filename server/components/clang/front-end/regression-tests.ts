// Finds clang's regression tests.
import { sortBy } from 'lodash-es';
import { readFileSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { RegressionTests } from '../../../analysis/stages/types';
import { sha256 } from '../../../base/storage/cache';
import { runLineFlags } from '../../llvm/regression-tests';
import type { LlvmTool } from '../../llvm/tools';
import { frontEnd } from './component';

// Counted rather than timed, so that every machine takes the same sample.
const mostTests = 600;
const largestSampledBytes = 12_000;
const largestBytes = 100_000;

export function frontEndTests(clang: LlvmTool, sourceRoot: string): RegressionTests {
  const all = async () =>
    (await findRuns(sourceRoot)).map(({ path, args, bytes }) => ({
      path,
      bytes,
      command: {
        ...clang.command([...args, join(sourceRoot, path)]),
        access: { readable: [join(sourceRoot, 'clang/test')] },
      },
    }));
  return {
    name: 'clang',
    all: async () =>
      (await all()).map(({ path, bytes, command }) => ({
        path,
        stamp: String(bytes),
        commands: [command],
        isComplete: false,
      })),
    async commands() {
      const small = (await all()).filter(({ bytes }) => bytes <= largestSampledBytes);
      return sortBy(small, ({ path }) => sha256(path))
        .slice(0, mostTests)
        .map(({ command }) => command);
    },
    directories: async () => frontEnd.testFolders.slice(0, 4),
  };
}

/** The last `%clang_cc1` command of each test, which mostly has the newest standard. */
async function findRuns(sourceRoot: string) {
  const runs = [];
  for (const folder of frontEnd.testFolders) {
    const names = await readdir(join(sourceRoot, folder), { recursive: true }).catch(() => []);
    for (const path of names
      .filter((name) => /\.(c|cpp)$/.test(name))
      .sort()
      .map((name) => `${folder}/${name}`)) {
      const text = readFileSync(join(sourceRoot, path), 'latin1');
      const commands = Array.from(
        text.replace(/\\\n\/\/ *RUN:/g, ' ').matchAll(/RUN: *(?:not )?%clang_cc1 ([^|\n]*)/g),
        ([, it]) => it!,
      );
      const args = commands.map(flagsOf).findLast(Boolean);
      // The headers of intrinsics take seconds to parse.
      const isHeavy = text.length > largestBytes || /#\s*include <\w*(intrin|arm_|riscv_|altivec)/.test(text);
      if (args && !isHeavy) runs.push({ path, args, bytes: text.length });
    }
  }
  return runs;
}

function flagsOf(command: string): string[] | undefined {
  const flags = runLineFlags(
    'clang',
    `-cc1 ${command.replaceAll('%itanium_abi_triple', 'x86_64-linux-gnu').replace(/\*\/\s*$/, '')}`,
  );
  const action = /-emit-|-S\b/.test(command)
    ? ['-emit-llvm-only', '-disable-llvm-passes']
    : / -E\b/.test(` ${command}`)
      ? ['-Eonly']
      : ['-fsyntax-only'];
  return flags && [...flags, ...action, '-fno-caret-diagnostics', ...(/-x ?c\+\+/.test(command) ? ['-xc++'] : [])];
}
