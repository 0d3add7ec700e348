// Configures and runs a build in the cache, for a checkout that has none.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { errorOf } from '../../../../base/diagnostics/errors';
import { findProgram } from '../../../../base/process/find-program';
import { hostTarget } from '../../../../base/process/host-target';
import { succeeded } from '../../../../base/process/runner';
import type { BuildContext } from '../../../../toolchain/builder';
import { CompileFailure } from '../../../../toolchain/compile-errors';
import { ensurePackages } from '../../../../toolchain/debian/packages';
import { ensureClang } from '../../../../toolchain/host-clang';
import { readCmakeCache } from './cache';
import type { Checkout } from './checkout';
import { ninjaOf, readGraph } from './graph';

/** What lit needs for most tests, and the reducer. A tree that lacks one of these builds without it. */
const helpers = [
  'FileCheck',
  'not',
  'count',
  'split-file',
  'llvm-config',
  'llvm-readobj',
  'llvm-as',
  'llvm-dis',
  'llvm-reduce',
];

/** Configures a minimal build in the cache, for a checkout that has none. `targets` adds to those that it has. */
export async function configureOwnBuild(
  { sourceRoot, build }: Checkout,
  { targets, yes }: { targets: readonly string[]; yes?: boolean },
  context: BuildContext,
): Promise<void> {
  if (!findProgram('cmake') || !findProgram('ninja')) {
    if (!findProgram('apt-get')) throw errorOf('cmake-missing');
    await ensurePackages(['cmake', 'ninja-build'], { purpose: 'Building LLVM', yes }, context);
  }
  const before = readCmakeCache(build)?.get('LLVM_TARGETS_TO_BUILD')?.split(';') ?? [];
  const allTargets = [...new Set([...before, hostTarget, ...targets])];
  const projects = context.components.flatMap(({ option }) => option ?? []).join(';');
  const hasProjects = (readCmakeCache(build)?.get('LLVM_ENABLE_PROJECTS') ?? '') === projects;
  if (existsSync(join(build, 'build.ninja')) && allTargets.length === before.length && hasProjects) return;

  const clang = await ensureClang({ purpose: 'Building LLVM', yes }, context);
  const launcher = process.env.CMAKE_CXX_COMPILER_LAUNCHER ?? findProgram('ccache', 'sccache') ?? '';
  const settings = {
    CMAKE_BUILD_TYPE: 'Release',
    // Quick to compile, yet quick enough to run.
    CMAKE_CXX_FLAGS_RELEASE: '-O1',
    CMAKE_CXX_COMPILER: clang.path,
    CMAKE_C_COMPILER: clang.cc ?? 'cc',
    CMAKE_CXX_COMPILER_LAUNCHER: launcher,
    CMAKE_EXE_LINKER_FLAGS: `"--ld-path=${clang.linker}"`,
    LLVM_TARGETS_TO_BUILD: allTargets.join(';'),
    LLVM_ENABLE_PROJECTS: projects,
    LLVM_ENABLE_ASSERTIONS: 'ON',
    LLVM_INCLUDE_BENCHMARKS: 'OFF',
    LLVM_INCLUDE_EXAMPLES: 'OFF',
    LLVM_INCLUDE_DOCS: 'OFF',
    LLVM_INCLUDE_TESTS: 'OFF',
    LLVM_ENABLE_BINDINGS: 'OFF',
    LLVM_ENABLE_WARNINGS: 'OFF',
    LLVM_APPEND_VC_REV: 'OFF',
  };
  context.host.progress({ stage: 'Configuring a build of LLVM' });
  const definitions = Object.entries(settings).map(([name, value]) => `-D${name}=${value}`);
  await context.runner.output({
    file: 'cmake',
    args: ['-G', 'Ninja', '-S', join(sourceRoot, 'llvm'), '-B', build, ...definitions],
    env: noBytecode,
  });
}

/** LLVM's build runs Python scripts, which would otherwise leave `__pycache__` in the checkout. */
const noBytecode = { PYTHONDONTWRITEBYTECODE: '1' };

export async function runOwnBuild({ build }: Checkout, { runner, host, components }: BuildContext): Promise<void> {
  const graph = await readGraph(build, runner);
  const tools = components.map(({ tool }) => tool);
  const targets = [...tools, ...helpers].filter((tool) => graph.has(join(build, 'bin', tool)));
  const result = await runner.run({
    file: ninjaOf(build),
    args: ['-j', String(runner.jobs), ...targets],
    cwd: build,
    env: { ...noBytecode, NINJA_STATUS: '[%f/%t] ' },
    onOutput(text) {
      const [, done, total] = [...text.matchAll(/^\[(\d+)\/(\d+)\] /gm)].at(-1) ?? [];
      if (!total) return;
      host.progress({ stage: 'Building LLVM', detail: `${done}/${total}`, fraction: Number(done) / Number(total) });
    },
  });
  if (succeeded(result)) return;
  const output = result.stdout.toString().replace(/^\[\d+\/\d+\] .*\n/gm, '') + result.stderr;
  host.log(output);
  throw new CompileFailure('LLVM', output, build);
}
