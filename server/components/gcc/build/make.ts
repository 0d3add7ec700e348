// Runs make to build cc1 with coverage.
import { existsSync, readFileSync } from 'node:fs';
import { copyFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { succeeded } from '../../../base/process/runner';
import { sandboxFor } from '../../../base/process/sandbox';
import { writeIfChanged } from '../../../toolchain/build/files';
import type { BuildContext } from '../../../toolchain/builder';
import { CompileFailure } from '../../../toolchain/compile-errors';
import { gccOriginsSource, runtimeCompileFlags, runtimeSource } from '../../../toolchain/coverage/flags';
import type { HostClang } from '../../../toolchain/host-clang';
import { libraryTargets, makeEnvironment, type GccTree } from './configure';
import { coverageIgnoreList } from './ignore-list';
import { commonHeaderText, overlayMakefile, ownFiles } from './makefile';
import { loggedOrigins, reline } from './reline';

/** Brings cc1, xgcc and GCC's own headers up to date in a configured tree. make resumes and finds the edits. */
export async function makeCompiler(tree: GccTree, clang: HostClang, context: BuildContext): Promise<void> {
  const { host, runner } = context;
  const folder = join(tree.buildDirectory, 'gcc');
  // A model may have edited the source before it asked for this build.
  const sandbox = host.bounds && sandboxFor(host, { readable: [tree.sourceRoot], writable: [tree.buildDirectory] });
  const maker = runner.within({ sandbox, temporaryDirectory: sandbox && tree.buildDirectory });
  const make = async (cwd: string, args: string[], onOutput?: (text: string) => void) => {
    const command = { file: 'make', args: [`-j${runner.jobs}`, ...args], cwd, env: makeEnvironment, onOutput };
    const result = await maker.run({ ...command, access: { role: 'build', tools: [clang.path, clang.linker] } });
    if (!succeeded(result)) throw new CompileFailure('GCC', result.stderr, cwd);
    return result.stdout.toString();
  };
  const makeGcc = (args: string[], onOutput?: (text: string) => void) =>
    make(folder, ['-f', ownFiles.makefile, ...args], onOutput);

  host.progress({ stage: "Running GCC's generators" });
  await writeIfChanged(join(folder, ownFiles.makefile), overlayMakefile(clang.linker));
  await writeIfChanged(join(folder, ownFiles.ignoreList), coverageIgnoreList(tree.sourceRoot));
  await writeIfChanged(join(folder, ownFiles.commonHeader), commonHeaderText);
  await compileOwn(runtimeSource, join(folder, ownFiles.runtime), clang, context);
  await compileOwn(gccOriginsSource, join(folder, ownFiles.origins), clang, context);
  await make(tree.buildDirectory, libraryTargets);
  await makeGcc(['faultline-generated']);

  const listing = (await makeGcc(['--silent', 'faultline-list'])).split('\n').map((line) => line.split(' '));
  const listed = (label: string) => listing.find((words) => words[0] === label)?.slice(1) ?? [];
  // The Makefile may be a model's, and these files are read and written outside the sandbox.
  const names = listed('relined').map((name) => basename(name));
  const generated = new Map(names.map((name) => [name, readFileSync(join(folder, name), 'latin1')]));
  const loggedOrigin = loggedOrigins([...generated.values()], join(tree.sourceRoot, 'gcc'));
  for (const [name, text] of generated) {
    const relined = reline(text, name, loggedOrigin);
    await writeIfChanged(join(folder, ownFiles.relined, name), Buffer.from(relined, 'latin1'));
  }

  const objects = listed('objects');
  await makeGcc(['cc1', 'xgcc'], (text) => {
    // clang++ -c … -o tree-ssa-dse.o -MT tree-ssa-dse.o …
    const detail = / -o (\S+)\.o /.exec(text)?.[1];
    if (!detail) return;
    const fraction = objects.filter((object) => existsSync(join(folder, object))).length / objects.length;
    host.progress({ stage: 'Compiling GCC with coverage', detail, fraction });
  });

  // Repairing the system's headers takes minutes and is not needed on Linux. Only this wrapper of limits.h is.
  await makeGcc(['stmp-int-hdrs', 'STMP_FIXINC=']);
  await copyFile(join(tree.sourceRoot, 'gcc', 'gsyslimits.h'), join(folder, 'include', 'syslimits.h'));
}

/** An unchanged object keeps its time, so that cc1 is not linked again. */
async function compileOwn(source: string, object: string, clang: HostClang, { runner }: BuildContext): Promise<void> {
  const fresh = `${object}.new`;
  const args = ['-x', 'c', '-c', ...runtimeCompileFlags, '-', '-o', fresh];
  await runner.output({ file: clang.path, args, input: readFileSync(source) });
  await writeIfChanged(object, readFileSync(fresh));
  await rm(fresh);
}
