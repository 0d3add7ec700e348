// Instruments Debian's LLVM, with its source and libraries from apt.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { BuildContext } from '../../../../toolchain/builder';
import { clangPackages, debianMajor, ensurePackages } from '../../../../toolchain/debian/packages';
import { unpackSourcePackage } from '../../../../toolchain/debian/source-package';
import { recipeBuilder } from '../recipe-builder';
import { readInstallation } from './installation';
import { installedRecipe } from './recipe';

const kind = 'debian-llvm';
const debianPrefix = `/usr/lib/llvm-${debianMajor}`;

const packages = [
  ...clangPackages,
  ...['llvm-N', 'llvm-N-dev', 'llvm-N-tools', 'libclang-rt-N-dev', 'libpolly-N-dev'].map((name) =>
    name.replace('N', String(debianMajor)),
  ),
  ...['libzstd-dev', 'libz3-dev', 'libxml2-dev', 'zlib1g-dev', 'binutils', 'xz-utils'],
];

/** `--source` and `--install`, where apt supplies both. */
export const debianLlvmBuilder = recipeBuilder({
  kind,
  claim: ({ gcc, source }) => (gcc || source ? undefined : `${kind}-${debianMajor}`),

  async locate(request, context) {
    const sourceRoot = sourceRootOf(context);
    await ensurePackages(packages, { purpose: `Preparing LLVM ${debianMajor}`, yes: request.yes }, context);
    if (!existsSync(sourceRoot)) {
      const { version } = await readInstallation(debianPrefix, context.runner);
      const source = { name: `llvm-toolchain-${debianMajor}`, upstreamVersion: version };
      await unpackSourcePackage({ ...source, folders: ['llvm', 'cmake', 'third-party'] }, sourceRoot, context);
    }
    return { sourceRoot };
  },

  recipeOf: (_site, context) => debianRecipe(context),
});

const sourceRootOf = ({ directory }: BuildContext) => join(directory, 'source');

async function debianRecipe(context: BuildContext) {
  const installation = await readInstallation(debianPrefix, context.runner);
  const bin = (name: string) => join(installation.binDirectory, name);
  // Debian's revisions leave the compiler's output as it is, so they recompile nothing.
  const clang = { path: bin('clang++'), identity: `clang ${installation.version}`, linker: bin('ld.lld') };
  return installedRecipe(sourceRootOf(context), installation, clang, context);
}
