// Instruments a checkout against an installed LLVM of the same release: the user's own, or Debian's from apt.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../../../../base/process/find-program';
import type { PrepareRequest } from '../../../../base/protocol/operations';
import type { BuildContext, Components } from '../../../../toolchain/builder';
import { clangPackages, debianMajor, ensurePackages } from '../../../../toolchain/debian/packages';
import { unpackSourcePackage } from '../../../../toolchain/debian/source-package';
import { ensureClang } from '../../../../toolchain/host-clang';
import { checkedSource, idOf } from '../cmake/checkout';
import type { Recipe } from '../recipe';
import { recipeBuilder, type Site } from '../recipe-builder';
import { checkedPrefix, readInstallation } from './installation';
import { installedRecipe } from './recipe';
import { compareWithInstallation, gitEdits } from './release';

/** A checkout, with the rest taken from an installed LLVM of the same release. */
export const installedLlvmBuilder = recipeBuilder({
  kind: 'installed-llvm',

  claim: ({ gcc, source, install }) =>
    gcc || !source || !install ? undefined : idOf(checkedSource(source), checkedPrefix(install)),

  locate: async ({ source, install }) => ({
    installPrefix: checkedPrefix(install!),
    sourceRoot: checkedSource(source!),
  }),
  recipeOf,
});

async function recipeOf(site: Site, context: BuildContext, { yes }: PrepareRequest = {}): Promise<Recipe> {
  const [sourceRoot, prefix] = [site.sourceRoot!, site.installPrefix!];
  const { host, runner } = context;
  host.progress({ stage: `Reading ${prefix}` });
  const installation = await readInstallation(prefix, runner);
  const edits = await gitEdits(sourceRoot, installation.version, context);
  const notes = compareWithInstallation(sourceRoot, installation, [...edits.keys()]);
  const preferred = findProgram(join(installation.binDirectory, 'clang++'));
  const clang = await ensureClang({ preferred, purpose: 'Adding coverage to LLVM', yes }, context);
  const recipe = await installedRecipe(sourceRoot, installation, clang, context);

  return { ...recipe, notes: [...notes, ...recipe.notes] };
}

const kind = 'debian-llvm';
const debianPrefix = `/usr/lib/llvm-${debianMajor}`;

const packagesFor = (components: Components) => [
  ...clangPackages,
  ...[
    'llvm-N',
    'llvm-N-dev',
    'llvm-N-tools',
    'libclang-rt-N-dev',
    'libpolly-N-dev',
    ...components.flatMap((it) => it.debianPackages ?? []),
  ].map((name) => name.replace('N', String(debianMajor))),
  ...['libzstd-dev', 'libz3-dev', 'libxml2-dev', 'zlib1g-dev', 'binutils', 'xz-utils'],
];

/** `--source` and `--install`, where apt supplies both. */
export const debianLlvmBuilder = recipeBuilder({
  kind,
  claim: ({ gcc, source }) => (gcc || source ? undefined : `${kind}-${debianMajor}`),

  async locate(request, context) {
    const sourceRoot = sourceRootOf(context);
    await ensurePackages(
      packagesFor(context.components),
      { purpose: `Preparing LLVM ${debianMajor}`, yes: request.yes },
      context,
    );
    const patched = context.components.flatMap(({ option }) => option ?? []);
    const wanted = ['llvm', 'cmake', 'third-party', ...patched];
    const folders = wanted.filter((folder) => !existsSync(join(sourceRoot, folder)));
    if (folders.length > 0) {
      const { version } = await readInstallation(debianPrefix, context.runner);
      const source = { name: `llvm-toolchain-${debianMajor}`, upstreamVersion: version };
      await unpackSourcePackage({ ...source, folders, patched }, sourceRoot, context);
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
