import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { findProgram } from '../../base/process/find-program';
import { FaultlineError } from '../../base/diagnostics/errors';
import type { Reproducer } from '../../input/types';
import type { Session } from '../../analysis/session';
import { pendingWork } from './build/cmake/dry-run';
import { llvmToolsIn, withSystemTools } from './stock';
import type { Toolchain } from '../../toolchain/types';

/** The compilers in a folder of the user's: a build's, or one that was unpacked. The system only adds helpers. */
export async function toolsIn(
  given: string,
  { compiler, laterStages = [] }: Reproducer,
  session: Session,
): Promise<Toolchain> {
  const folder = resolve(given);
  const common = { id: folder, default: false, libraries: [], notes: [] };
  const lacks = (name: string) =>
    new FaultlineError('setup', `There is no ${name} in ${folder}. Build it, or correct --tools.`);
  if (compiler === 'gcc') {
    const path = findProgram(join(folder, 'gcc'), join(folder, 'xgcc'));
    if (!path) throw lacks('gcc or xgcc');
    const gcc = { path, args: path.endsWith('xgcc') ? [`-B${folder}/`] : [], assertions: false };
    const version = await session.runner.output({ file: path, args: ['-dumpfullversion'], isTrusted: true });
    return { ...common, family: 'gcc', version: version.trim(), tools: { gcc } };
  }

  // A clang command is run as clang's front end, opt and llc. An old front end will do, as LLVM reads old IR.
  const commands = [compiler, ...laterStages.map((stage) => stage.compiler)];
  const needed = [...new Set(commands.flatMap((name) => (name === 'clang' ? ['opt', 'llc'] : name)))];
  const missing = needed.find((name) => !findProgram(join(folder, name)));
  if (missing) throw lacks(missing);
  const hasClang = commands.includes('clang') && findProgram(join(folder, 'clang'));
  await requireFresh(dirname(folder), hasClang ? [...needed, 'clang'] : needed, session);
  const text = await session.runner.output({ file: join(folder, needed[0]!), args: ['--version'], isTrusted: true });
  const version = /LLVM version (\d[\w.]*)/.exec(text)?.[1] ?? '0';
  const own = llvmToolsIn(folder, /with assertions/.test(text));
  for (const tool of Object.values(own)) tool!.assertionsEverywhere = tool!.assertions;
  return { ...common, family: 'llvm', version, ...(await withSystemTools(own, version, session.runner)) };
}

async function requireFresh(build: string, targets: string[], { runner }: Session): Promise<void> {
  if (!existsSync(join(build, 'build.ninja'))) return;
  if (!(await pendingWork(build, targets, runner))) return;
  throw new FaultlineError('setup', `${build} is behind its sources. Run "ninja ${targets.join(' ')}" there first.`);
}
