import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isStale, type Freshness } from '../build/freshness';
import type { Builder } from '../builder';
import { clangPackages, debianMajor, ensurePackages } from '../debian/packages';
import { unpackSourcePackage } from '../debian/source-package';
import { debianRecipe, installedVersion } from './debian-recipe';
import { chooseLibraries } from './libraries';
import { buildFromRecipe, llvmEdits } from './recipe-builder';

const kind = 'debian-llvm';

const packages = [
  ...clangPackages,
  ...['llvm-N', 'llvm-N-dev', 'llvm-N-tools', 'libclang-rt-N-dev', 'libpolly-N-dev'].map((name) =>
    name.replace('N', String(debianMajor)),
  ),
  ...['libzstd-dev', 'libz3-dev', 'libxml2-dev', 'zlib1g-dev', 'binutils', 'xz-utils'],
];

/** Debian's LLVM, with the chosen libraries recompiled from its source package. */
export const debianLlvmBuilder: Builder<Freshness> = {
  kind,
  claim: ({ gcc, source }) => (gcc || source ? undefined : `${kind}-${debianMajor}`),

  async prepare(request, previous, context) {
    await ensurePackages(packages, { purpose: `Preparing LLVM ${debianMajor}`, yes: request.yes }, context);
    const sourceRoot = join(context.directory, 'source');
    if (!existsSync(sourceRoot)) {
      const source = { name: `llvm-toolchain-${debianMajor}`, upstreamVersion: installedVersion() };
      await unpackSourcePackage({ ...source, folders: ['llvm', 'cmake', 'third-party'] }, sourceRoot, context);
    }
    const recipe = await debianRecipe(context);
    const libraries = chooseLibraries(request, previous?.libraries ?? [], recipe.libraries, sourceRoot);
    return { kind, ...(await buildFromRecipe(recipe, libraries, { previous, explicit: true }, context)) };
  },

  isStale,

  async rebuild(previous, context) {
    const recipe = await debianRecipe(context);
    const libraries = recipe.libraries.filter(({ name }) => previous.libraries.includes(name));
    return { kind, ...(await buildFromRecipe(recipe, libraries, { previous, explicit: false }, context)) };
  },

  edits: llvmEdits,
};
