import { join } from 'node:path';
import { findProgram } from '../../../../base/process/find-program';
import { isStale, type Freshness } from '../../../../toolchain/build/freshness';
import type { BuildContext, Builder } from '../../../../toolchain/builder';
import { ensureClang } from '../../../../toolchain/host-clang';
import { checkedSource, gitState, idOf } from '../cmake/checkout';
import type { Recipe } from '../recipe';
import {
  llvmEdits,
  patchedFromRecipe,
  prepareFromRecipe,
  rebuildFromRecipe,
  variablesFromRecipe,
} from '../recipe-builder';
import { checkedPrefix, readInstallation } from './installation';
import { installedRecipe } from './recipe';
import { compareWithInstallation, gitEdits } from './release';

const kind = 'installed-llvm';

/** A checkout, with the rest taken from an installed LLVM of the same release. */
export const installedLlvmBuilder: Builder<Freshness> = {
  kind,

  claim: ({ gcc, source, install }) =>
    gcc || !source || !install ? undefined : idOf(checkedSource(source), checkedPrefix(install)),

  async prepare(request, previous, context) {
    const installPrefix = checkedPrefix(request.install!);
    const recipe = await checkoutRecipe(checkedSource(request.source!), installPrefix, request.yes, context);
    return { kind, installPrefix, ...(await prepareFromRecipe(recipe, request, previous, context)) };
  },

  isStale,

  async rebuild(previous, context) {
    const { sourceRoot, installPrefix } = previous;
    const recipe = await checkoutRecipe(sourceRoot!, installPrefix!, false, context);
    return { kind, installPrefix, ...(await rebuildFromRecipe(recipe, previous, context)) };
  },

  async withVariables(built, wanted, context) {
    const recipe = await checkoutRecipe(built.sourceRoot!, built.installPrefix!, false, context);
    return variablesFromRecipe(recipe, built, wanted, context);
  },

  async withPatch(built, files, context) {
    const recipe = await checkoutRecipe(built.sourceRoot!, built.installPrefix!, false, context);
    return patchedFromRecipe(recipe, built, files, context);
  },

  edits: llvmEdits,
};

async function checkoutRecipe(
  sourceRoot: string,
  prefix: string,
  yes: boolean | undefined,
  context: BuildContext,
): Promise<Recipe> {
  const { host, runner } = context;
  host.progress({ stage: `Reading ${prefix}` });
  const installation = await readInstallation(prefix, runner);
  const edits = await gitEdits(sourceRoot, installation.version, runner);
  const notes = compareWithInstallation(sourceRoot, installation, [...edits.keys()]);
  const preferred = findProgram(join(installation.binDirectory, 'clang++'));
  const clang = await ensureClang({ preferred, purpose: 'Adding coverage to LLVM', yes }, context);
  const recipe = await installedRecipe(sourceRoot, installation, clang, context);
  const { commit, watched } = await gitState(sourceRoot, runner);
  return { ...recipe, commit, watched: [...recipe.watched, ...watched], notes: [...notes, ...recipe.notes] };
}
