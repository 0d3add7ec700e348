// Links GCC's output, and builds the reference program.
import { buildSeconds } from '../../analysis/session';
import { noteBuildError } from '../../analysis/stages/build-errors';
import { mathLibraryFor } from '../../analysis/stages/parts';
import type { Program } from '../../analysis/stages/types';
import { withoutComments } from '../../base/cpp-source';
import { errorOf } from '../../base/diagnostics/errors';
import { findProgram } from '../../base/process/find-program';
import { succeeded } from '../../base/process/runner';
import { isCxx } from '../../input/language';
import type { Reproducer } from '../../input/types';
import { Cc1, driverOf, type Context } from './cc1';

// -m32   -lgmp   -fopenmp   -fsanitize=undefined   -Wl,-z,now
const linkFlag = /^-(m(32|64|x32|abi=.*)|[lL].+|Wl,.*|static.*|pthread|pg|nostd.*|fopen(mp|acc)|fgnu-tm|f(no-)?sanitize=.*|-coverage|fprofile-(arcs|generate.*)|Ofast|ffast-math|ftree-parallelize-loops=.*)$/; // prettier-ignore

export function definesMain(source: string): boolean {
  // int main(void) {      main (argc, argv) int argc; …
  return /\bmain\s*\([^;{}]*\)\s*[{\w]/.test(withoutComments(source));
}

/** The same program without optimisation. Most `-f` options do nothing at -O0, but the inter-procedural ones do. */
export function unoptimised(flags: readonly string[]): string[] {
  return [...flags.filter((flag) => !/^-(O|f(tree|ipa|enable|disable|dbg-cnt)-?)/.test(flag)), '-O0'];
}

export const isLto = (flag: string) => /^-flto(=.*)?$/.test(flag);

/** With -flto, cc1 stops before it optimises. */
export const withoutLto = (flags: readonly string[]) => flags.filter((flag) => !isLto(flag));

export const referenceFlags = (flags: readonly string[], { session }: Context) =>
  withoutLto(session.judging.reference ?? unoptimised(flags));

/** What linking a source needs. */
export function linkArgsOf({ language }: Reproducer, flags: readonly string[]): string[] {
  return [...flags.filter((flag) => linkFlag.test(flag)), ...(isCxx(language) ? ['-lstdc++'] : [])];
}

/** An executable in the scratch folder. Undefined where it does not link. */
export async function linkAssemblies(args: readonly string[], context: Context): Promise<string | undefined> {
  const { session } = context;
  const executable = session.scratch.freshPath('.exe');
  const result = await session.runner.run({
    file: linkingDriver(context),
    // Code that is not position-independent links only so, and all other code does too.
    args: ['-no-pie', '-fno-use-linker-plugin', ...args, ...mathLibraryFor(args), '-w', '-o', executable],
    cwd: session.scratch.directory,
    limits: { seconds: buildSeconds(session) },
  });
  return succeeded(result) ? executable : noteBuildError(result, session);
}

/** Builds executables from the assembly of trials, and the references to compare them with. */
export function programOf(source: string, flags: readonly string[], context: Context): Program {
  const { session, reproducer, linkedWith } = context;
  const link = async (assembly: string) => {
    const rest = (await linkedWith?.()) ?? linkArgsOf(reproducer, flags);
    return linkAssemblies([session.scratch.store(assembly, '.s'), ...rest], context);
  };

  let referenceCompiler: Promise<Cc1> | undefined;
  return {
    link,
    async reference(input = source) {
      const cc1 = await (referenceCompiler ??= Cc1.open(referenceFlags(flags, context), context));
      const { output } = await cc1.run(cc1.command(input, []));
      return output === undefined ? undefined : link(output);
    },
  };
}

/** A GCC that is not installed may have no libgcc and no start files, so the system's links for it. */
function linkingDriver({ toolchain }: Context): string {
  const own = driverOf(toolchain);
  const driver = own.args?.length ? findProgram('gcc', 'cc') : own.path;
  if (driver) return driver;
  throw errorOf('no-linker');
}
