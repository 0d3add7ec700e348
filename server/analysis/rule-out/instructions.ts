// Finds the instruction set extensions that a program needs and this processor lacks.
import type { Attempt } from '../reproduce/attempt';
import { driversFor } from './source-build';

/** The extensions of the instruction set that the case asks for, and that this processor lacks. */
export async function missingExtensions(attempt: Attempt): Promise<string[]> {
  const { session } = attempt;
  const [driver] = driversFor(attempt, 'clang', 'gcc');
  if (!driver) return [];
  const macrosWith = async (flags: string[]) => {
    const args = [...flags, '-dM', '-E', '-x', 'c', '/dev/null'];
    const { stdout } = await session.runner.run({ file: driver, args, limits: { seconds: session.timeoutSeconds } });
    // #define __AVX512F__ 1      #define __ARM_FEATURE_SVE 1
    return [...stdout.toString().matchAll(/^#define __(?:ARM_FEATURE_(\w+)|([A-Z][A-Z\d_]+)__) 1$/gm)].map(
      (match) => match[1] ?? match[2]!,
    );
  };
  const native = new Set(await macrosWith(['-march=native']));
  if (native.size === 0) return [];
  const asked = await session.runner.map(targetFlags(attempt), (flag) => macrosWith([flag]));
  return [...new Set(asked.flat())].filter((name) => !native.has(name) && !/^FP_FAST/.test(name));
}

/** As a driver spells them, whether they stand in the command, in IR or in attributes of the source. */
function targetFlags({ reproducer, args }: Attempt): string[] {
  const words = [...args, ...(reproducer.laterStages ?? []).flatMap((stage) => stage.args)].join(' ');
  const text = `${words}\n${reproducer.content.toString()}`;
  const values = (pattern: RegExp) => [...text.matchAll(pattern)].flatMap((match) => match[1]!.split(','));
  const processors = values(/(?:-m(?:arch|cpu)[= ]|"target-cpu"="|"arch=)([\w.+-]+)/g);
  const features = values(/(?:-mattr[= ]|"target-features"="|\btarget ?\( ?")([\w.,+-]+)/g).filter(
    (name) => name[0] !== '-',
  );
  return [
    ...new Set([
      ...processors.map((name) => `-march=${name}`),
      ...features.map((name) => `-m${name.replace(/^\+/, '')}`),
      ...args.filter((arg) => /^-m(?!llvm|no-|32$|64$)[\w.-]+$/.test(arg)),
    ]),
  ].slice(0, 64);
}
