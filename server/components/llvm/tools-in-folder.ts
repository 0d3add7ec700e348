// Makes a toolchain of the LLVM tools in a folder.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorOf } from '../../base/diagnostics/errors';
import { findProgram } from '../../base/process/find-program';
import type { Runner } from '../../base/process/runner';
import type { Reproducer } from '../../input/types';
import type { Toolchain } from '../../toolchain/types';
import { pendingWork } from './build/cmake/outdated';
import { llvmToolsIn, withSystemTools } from './stock';

export async function toolsIn(
  folder: string,
  { compiler, laterStages = [] }: Reproducer,
  runner: Runner,
): Promise<Toolchain> {
  // A clang command is run as clang's front end, opt and llc. An old front end will do, as LLVM reads old IR.
  const commands = [compiler, ...laterStages.map((stage) => stage.compiler)];
  const needed = [...new Set(commands.flatMap((name) => (name === 'clang' ? ['opt', 'llc'] : name)))];
  const missing = needed.find((name) => !findProgram(join(folder, name)));
  if (missing) throw errorOf('tool-not-in-folder', { tool: missing, folder });
  const hasClang = commands.includes('clang') && findProgram(join(folder, 'clang'));
  await requireFresh(dirname(folder), hasClang ? [...needed, 'clang'] : needed, runner);
  const text = await runner.output({ file: join(folder, needed[0]!), args: ['--version'], isTrusted: true });
  const version = /LLVM version (\d[\w.]*)/.exec(text)?.[1] ?? '0';
  const own = llvmToolsIn(folder, /with assertions/.test(text));
  for (const tool of Object.values(own)) tool!.assertionsEverywhere = tool!.assertions;
  return {
    id: folder,
    default: false,
    libraries: [],
    family: 'llvm',
    version,
    ...(await withSystemTools(own, version, runner)),
  };
}

async function requireFresh(build: string, targets: string[], runner: Runner): Promise<void> {
  if (!existsSync(join(build, 'build.ninja'))) return;
  if (!(await pendingWork(build, targets, runner))) return;
  throw errorOf('build-is-behind', { build, targets });
}
