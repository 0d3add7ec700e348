// Finds a clang and an lld that can build an instrumented compiler.
import { realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { errorOf } from '../base/diagnostics/errors';
import { findProgram } from '../base/process/find-program';
import { succeeded } from '../base/process/runner';
import type { BuildContext } from './builder';
import { clangPackages, debianMajor, ensurePackages } from './debian/packages';
import { programsNamed, versionText } from './programs';

/** A clang that can add coverage, and the lld that links for it. GCC cannot add our kind of coverage. */
export interface HostClang {
  /** The C++ driver. */
  path: string;
  /** The C driver, where there is one in the same folder. */
  cc?: string;
  /** Its version line. Objects are kept for as long as it stays the same. */
  identity: string;
  linker: string;
}

type Context = Pick<BuildContext, 'host' | 'runner'>;

/** The first with `--ld-path`, `-fpch-codegen` and `-fsanitize-coverage-ignorelist`. */
const oldestClang = 13;

/** `preferred` if that is a suitable clang++, or else one from the system. `purpose` completes "… needs". */
export async function ensureClang(
  { preferred, purpose, yes }: { preferred?: string; purpose: string; yes?: boolean },
  context: Context,
): Promise<HostClang> {
  let clang = await findClang(preferred, context);
  if (!clang && findProgram('apt-get')) {
    await ensurePackages(clangPackages, { purpose, yes }, context);
    clang = await findClang(preferred, context);
  }
  if (clang) return clang;
  throw errorOf('host-clang-missing', { purpose, oldest: oldestClang });
}

async function findClang(preferred: string | undefined, { runner }: Context): Promise<HostClang | undefined> {
  const system = [findProgram('clang++'), findProgram(`clang++-${debianMajor}`), ...programsNamed('clang++')];
  for (const path of new Set([preferred, ...system].flatMap((program) => program ?? []))) {
    const identity = /^.*clang version (\d+).*/.exec(await versionText(path, runner));
    if (!identity || Number(identity[1]) < oldestClang) continue;
    const sibling = join(dirname(realpathSync(path)), 'ld.lld');
    const linker = findProgram(sibling, `ld.lld-${identity[1]}`) ?? programsNamed('ld.lld')[0];
    if (!linker) continue;
    // A clang can be installed without the standard library that it looks for.
    const probe = { file: path, args: ['-fsyntax-only', '-xc++', '-'], input: '#include <cstddef>\n' };
    if (!succeeded(await runner.run(probe))) continue;
    const cc = findProgram(join(dirname(path), basename(path).replace('clang++', 'clang')));
    return { path, cc, identity: identity[0], linker };
  }
  return undefined;
}
