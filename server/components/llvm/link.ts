// Builds objects and executables from IR and assembly.
import { buildSeconds } from '../../analysis/session';
import { findProgram } from '../../base/process/find-program';
import { succeeded } from '../../base/process/runner';
import { LlvmTool, type Context } from './tools';
import { hostArchitecture, tripleOf } from './versions/targets';

/** Has clang link with lld. Empty where there is none. */
export function lldFlags({ toolchain, session }: Context): string[] {
  const lld = toolchain.tools['ld.lld']?.path ?? findProgram('ld.lld');
  if (lld) session.runner.sandbox?.admit([lld]);
  return lld ? [`--ld-path=${lld}`] : [];
}

/** Has clang build an executable in the scratch folder. Undefined when it cannot. */
export async function buildExecutable(args: readonly string[], context: Context): Promise<string | undefined> {
  const { session } = context;
  const clang = await LlvmTool.open('clang', context);
  const executable = session.scratch.freshPath('.exe');
  const command = clang.command(
    [...lldFlags(context), ...args, ...((await context.linkedWith?.()) ?? []), '-w', '-lm', '-o', executable],
    buildSeconds(session),
  );
  return succeeded((await clang.run(command)).process) ? executable : undefined;
}

/** Has clang make an object in the scratch folder. Undefined when it cannot. */
export async function compileObject(args: readonly string[], context: Context): Promise<string | undefined> {
  const { session } = context;
  const clang = await LlvmTool.open('clang', context);
  const object = session.scratch.freshPath('.o');
  const flags = [...args, '-fno-crash-diagnostics', '-w', '-c', '-o', object];
  return succeeded((await clang.run(clang.command(flags, buildSeconds(session)))).process) ? object : undefined;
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
