import { findProgram } from '../../process/find-program';
import { succeeded } from '../../process/runner';
import { LlvmTool, type Context } from './tools';
import { hostArchitecture, tripleOf } from './versions/targets';

// Linking is the slow part of a trial, and compiling a large program with sanitizers the slowest.
const buildPatience = 6;

/** Has clang build an executable in the scratch folder. Undefined when it cannot. */
export async function buildExecutable(args: readonly string[], context: Context): Promise<string | undefined> {
  const { toolchain, session } = context;
  const clang = await LlvmTool.open('clang', context);
  const executable = session.scratch.freshPath('.exe');
  const lld = toolchain.tools['ld.lld']?.path ?? findProgram('ld.lld');
  const linker = lld ? [`--ld-path=${lld}`] : [];
  const command = clang.command(
    [...linker, ...args, '-w', '-lm', '-o', executable],
    session.timeoutSeconds * buildPatience,
  );
  return succeeded((await clang.run(command)).process) ? executable : undefined;
}

export function linkAssembly(assembly: string, linkFlags: readonly string[], context: Context) {
  return buildExecutable([context.session.scratch.store(assembly, '.s'), ...linkFlags], context);
}

/** Translates IR as plainly as the code generator can, so that the program shows what the IR means. */
export async function linkIr(ir: string, linkFlags: readonly string[], context: Context) {
  const path = context.session.scratch.store(ir, '.ll');
  const direct = await buildExecutable(['-O0', '-Xclang', '-disable-llvm-passes', path, ...linkFlags], context);
  if (direct || !context.toolchain.tools.llc) return direct;
  // The system's clang may be too old for this checkout's IR.
  const llc = await LlvmTool.open('llc', context);
  const { output } = await llc.run(llc.command(['-O0', '-relocation-model=pic', path, '-o', '-']));
  return output === undefined ? undefined : linkAssembly(output, linkFlags, context);
}

/** IR for another processor needs its target named to the linker. */
export function linkFlagsForIr(ir: string, flags: readonly string[]): string[] {
  const triple = tripleOf(ir, flags);
  return triple && !triple.startsWith(hostArchitecture()) ? [`--target=${triple}`] : [];
}
