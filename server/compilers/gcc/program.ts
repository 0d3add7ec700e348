import { findProgram } from '../../process/find-program';
import { succeeded } from '../../process/runner';
import { FaultlineError } from '../../protocol/errors';
import type { Program } from '../types';
import { Cc1, driverOf, storeSource, type Context } from './cc1';

// Compiling a large program with sanitizers takes longer than any trial.
const buildPatience = 6;

// -m32   -lgmp   -fopenmp   -fsanitize=undefined   -Wl,-z,now
const linkFlag = /^-(m(32|64|x32|abi=.*)|[lL].+|Wl,.*|static.*|pthread|pg|nostd.*|fopen(mp|acc)|fgnu-tm|f(no-)?sanitize=.*|-coverage|fprofile-(arcs|generate.*)|Ofast|ffast-math|ftree-parallelize-loops=.*)$/; // prettier-ignore

export function definesMain(source: string): boolean {
  // int main(void) {      main (argc, argv) int argc; …
  return /\bmain\s*\([^;{}]*\)\s*[{\w]/.test(source.replace(/\/\*[^]*?\*\/|\/\/.*/g, ' '));
}

/** The same program without optimisation. Most `-f` options do nothing at -O0, but the inter-procedural ones do. */
export function unoptimised(flags: readonly string[]): string[] {
  return [...flags.filter((flag) => !/^-(O|f(tree|ipa|enable|disable|dbg-cnt)-?)/.test(flag)), '-O0'];
}

/** Builds executables from the assembly of trials, and the references to compare them with. */
export function programOf(source: string, flags: readonly string[], context: Context): Program {
  const { session, reproducer } = context;
  const build = async (args: readonly string[]) => {
    const executable = session.scratch.freshPath('.exe');
    const libraries = [...(/^(cpp|ii)$/.test(reproducer.language) ? ['-lstdc++'] : []), '-lm'];
    const result = await session.runner.run({
      file: linkingDriver(context),
      args: [...args, ...flags.filter((flag) => linkFlag.test(flag)), ...libraries, '-w', '-o', executable],
      cwd: session.scratch.directory,
      limits: { seconds: session.timeoutSeconds * buildPatience },
    });
    return succeeded(result) ? executable : undefined;
  };
  // Code that is not position-independent links only so, and all other code does too.
  const link = (assembly: string) =>
    build(['-no-pie', '-fno-use-linker-plugin', session.scratch.store(assembly, '.s')]);

  let referenceCompiler: Promise<Cc1> | undefined;
  return {
    link,
    async reference(input = source) {
      const cc1 = await (referenceCompiler ??= Cc1.open(session.judging.reference ?? unoptimised(flags), context));
      const { output } = await cc1.run(cc1.command(input, []));
      return output === undefined ? undefined : link(output);
    },
    sanitized() {
      const includes = reproducer.directory === undefined ? [] : ['-iquote', reproducer.directory];
      const path = storeSource(source, context);
      return build([...unoptimised(flags), ...includes, '-fsanitize=address,undefined', path]);
    },
  };
}

/** A GCC that is not installed may have no libgcc and no start files, so the system's links for it. */
function linkingDriver({ toolchain }: Context): string {
  const own = driverOf(toolchain);
  const driver = own.args?.length ? findProgram('gcc', 'cc') : own.path;
  if (driver) return driver;
  throw new FaultlineError('setup', 'Linking the program needs gcc or cc on PATH. Install one, or judge with --test.');
}
