// Instruments a checkout against an installed LLVM of the same release.
import { join } from 'node:path';
import { findProgram } from '../../../../base/process/find-program';
import type { PrepareRequest } from '../../../../base/protocol/operations';
import type { BuildContext } from '../../../../toolchain/builder';
import { ensureClang } from '../../../../toolchain/host-clang';
import { checkedSource, gitState, idOf } from '../cmake/checkout';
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
  const { commit, watched } = await gitState(sourceRoot, runner);
  return { ...recipe, commit, watched: [...recipe.watched, ...watched], notes: [...notes, ...recipe.notes] };
}
