// Builds objects and executables from IR and assembly.
import { readFileSync } from 'node:fs';
import { buildSeconds } from '../../analysis/session';
import { noteBuildError } from '../../analysis/stages/build-errors';
import { mathLibraryFor } from '../../analysis/stages/parts';
import { isCode } from '../../base/diagnostics';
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

/** Runs one step of a build. Where that fails, the tool's own words are logged, and kept for the error. */
async function build(tool: LlvmTool, args: readonly string[], extension: string, { session }: Context) {
  const output = session.scratch.freshPath(extension);
  const { process } = await tool.run(tool.command([...args, '-o', output], buildSeconds(session)));
  return succeeded(process) ? output : noteBuildError(process, session);
}

/** Has clang build an executable in the scratch folder. Undefined when it cannot. */
export async function buildExecutable(args: readonly string[], context: Context): Promise<string | undefined> {
  const all = await readableByClang([...args, ...((await context.linkedWith?.()) ?? [])], context);
  return (
    all &&
    build(
      await LlvmTool.open('clang', context),
      [...lldFlags(context), ...all, '-w', ...mathLibraryFor(all)],
      '.exe',
      context,
    )
  );
}

/** Has clang make an object of a source, in the scratch folder. Undefined when it cannot. */
export async function compileObject(args: readonly string[], context: Context): Promise<string | undefined> {
  return build(await LlvmTool.open('clang', context), [...args, '-fno-crash-diagnostics', '-w', '-c'], '.o', context);
}

/** Translates IR as plainly as the code generator can, so that the program shows what the IR means. */
export const plainTranslation = ['-O0', '-Xclang', '-disable-llvm-passes'];

/** An object of what opt or llc has printed. */
export function objectOf(code: string, extension: string, linkFlags: readonly string[], context: Context) {
  const path = context.session.scratch.store(code, extension);
  return hasOtherClang(context)
    ? objectByLlc(path, linkFlags, context)
    : compileObject([...plainTranslation, path, ...linkFlags], context);
}

export function linkAssembly(assembly: string, linkFlags: readonly string[], context: Context) {
  return buildExecutable([context.session.scratch.store(assembly, '.s'), ...linkFlags], context);
}

export function linkAssemblyOfClang(assembly: string, linkFlags: readonly string[], context: Context) {
  return buildExecutable([context.session.scratch.store(assembly, '.asm'), ...linkFlags], context);
}

export function linkIr(ir: string, linkFlags: readonly string[], context: Context) {
  return buildExecutable([...plainTranslation, context.session.scratch.store(ir, '.ll'), ...linkFlags], context);
}

/** The system's clang may be older than the checkout, and then cannot be trusted with its IR or its assembly. */
export const hasOtherClang = ({ toolchain: { notes, version } }: Context) =>
  notes.some((note) => isCode(note, 'system-clang-used') && note.data.version !== version);

async function readableByClang(args: readonly string[], context: Context): Promise<string[] | undefined> {
  const isPrinted = (arg: string) => arg.startsWith(`${context.session.scratch.directory}/`) && /\.(ll|s)$/.test(arg);
  const given = await Promise.all(
    args.map((arg) => (hasOtherClang(context) && isPrinted(arg) ? objectByLlc(arg, args, context) : arg)),
  );
  return given.every((arg) => arg !== undefined) ? given : undefined;
}

/** llc reads no assembly file, but it runs its assembler on the inline assembly of a module. */
export function asModule(assembly: string): string {
  const escaped = assembly.replace(/["\\]/g, (character) => `\\${character.charCodeAt(0).toString(16)}`);
  return `source_filename = ""\nmodule asm "${escaped}"\n`;
}

async function objectByLlc(path: string, linkFlags: readonly string[], context: Context) {
  const { session } = context;
  const toolchain = context.toolchain.tools.llc
    ? context.toolchain
    : await session.compilers.withHelper(context.toolchain, 'llc');
  if (!toolchain.tools.llc) return compileObject([...plainTranslation, path, ...linkFlags], context);
  const llc = await LlvmTool.open('llc', { ...context, toolchain });
  const flags = ['-O0', '-filetype=obj', '-relocation-model=pic'];
  if (path.endsWith('.ll')) return build(llc, [...flags, path], '.o', context);
  const module = session.scratch.store(asModule(readFileSync(path, 'utf8')), '.ll');
  return build(llc, [...flags, ...assemblerFlags(linkFlags), module], '.o', context);
}

/** Assembly names no target, so it is the one that clang links for, with what clang would assume of it. */
function assemblerFlags(linkFlags: readonly string[]): string[] {
  const named = linkFlags.findLast((flag) => flag.startsWith('--target='))?.slice('--target='.length);
  const triple = named ?? (linkFlags.includes('-m32') ? 'i686-linux-gnu' : `${hostArchitecture()}-linux-gnu`);
  const isRiscv = triple.startsWith('riscv64');
  return [`-mtriple=${triple}`, ...(isRiscv ? ['-mattr=+m,+a,+f,+d,+c', '-target-abi=lp64d'] : [])];
}

/** IR for another processor needs its target named to the linker. */
export function linkFlagsForIr(ir: string, flags: readonly string[]): string[] {
  const triple = tripleOf(ir, flags);
  return triple && !triple.startsWith(hostArchitecture()) ? [`--target=${triple}`] : [];
}
