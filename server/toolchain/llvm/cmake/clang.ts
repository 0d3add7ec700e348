import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findProgram } from '../../../process/find-program';
import { FaultlineError } from '../../../protocol/errors';
import type { BuildContext } from '../../builder';
import { ensurePackages } from '../../debian/packages';
import { programsNamed, versionText } from '../../stock/programs';
import { clangPackages, debianMajor } from '../../debian/llvm-version';
import type { Recipe } from '../recipe';

/** The first with `--ld-path`, `-fpch-codegen` and `-fsanitize-coverage-ignorelist`. */
const oldestClang = 13;

/** The build's own compiler if that is a clang, or else one from the system: GCC cannot add our kind of coverage. */
async function findClang(own: string | undefined, context: BuildContext): Promise<Recipe['clang'] | undefined> {
  const system = [findProgram('clang++'), findProgram(`clang++-${debianMajor}`), ...programsNamed('clang++')];
  for (const path of [own, ...system].flatMap((program) => program ?? [])) {
    const identity = /^.*clang version (\d+).*/.exec(await versionText(path, context.runner));
    if (!identity || Number(identity[1]) < oldestClang) continue;
    const beside = join(dirname(realpathSync(path)), 'ld.lld');
    const linker = findProgram(beside, `ld.lld-${identity[1]}`) ?? programsNamed('ld.lld')[0];
    if (linker) return { path, identity: identity[0], linker };
  }
  return undefined;
}

export async function ensureClang(own: string | undefined, yes: boolean | undefined, context: BuildContext) {
  let clang = await findClang(own, context);
  if (!clang && findProgram('apt-get')) {
    await ensurePackages(clangPackages, { purpose: 'Adding coverage to LLVM', yes }, context);
    clang = await findClang(own, context);
  }
  if (clang) return clang;
  throw new FaultlineError(
    'setup',
    `Adding coverage to LLVM needs clang++ ${oldestClang} or later and ld.lld on PATH.`,
  );
}
