import { join } from 'node:path';
import { FaultlineError } from '../../../../base/diagnostics/errors';
import type { PrepareRequest } from '../../../../base/protocol/operations';
import { isStale, type Freshness } from '../../../../toolchain/build/freshness';
import type { BuildContext, Builder } from '../../../../toolchain/builder';
import { chooseLibraries, librariesOf } from '../libraries';
import {
  llvmEdits,
  patchedFromRecipe,
  prepareFromRecipe,
  rebuildFromRecipe,
  variablesFromRecipe,
} from '../recipe-builder';
import { CannotRebuild } from '../sources';
import { checkedBuild, checkedSource, idOf, type Checkout } from './checkout';
import { configureOwnBuild, runOwnBuild } from './own-build';
import { cmakeRecipe } from './recipe';

const kind = 'cmake-llvm';
const ownBuildOf = ({ directory }: BuildContext) => join(directory, 'build');

/** A developer's checkout, with their CMake and Ninja build or with one that we make. */
export const cmakeLlvmBuilder: Builder<Freshness> = {
  kind,

  claim({ gcc, source, build }) {
    if (gcc || !source) return undefined;
    return build ? idOf(checkedSource(source), checkedBuild(source, build).build) : idOf(checkedSource(source));
  },

  async prepare(request, previous, context) {
    const checkout = request.build
      ? checkedBuild(request.source!, request.build)
      : await makeOwnBuild(request, context);
    const recipe = await cmakeRecipe(checkout, request.yes, context);
    if (request.backend && !recipe.links.llc) {
      throw new FaultlineError('setup', `--backend needs llc. Run "ninja -C ${checkout.build} llc" first.`);
    }
    return { kind, buildDirectory: checkout.build, ...(await prepareFromRecipe(recipe, request, previous, context)) };
  },

  isStale,

  async rebuild(previous, context) {
    const checkout = { sourceRoot: previous.sourceRoot!, build: previous.buildDirectory! };
    const build = async () => {
      const recipe = await cmakeRecipe(checkout, false, context);
      return { kind, buildDirectory: checkout.build, ...(await rebuildFromRecipe(recipe, previous, context)) };
    };
    try {
      return await build();
    } catch (error) {
      if (!(error instanceof CannotRebuild) || checkout.build !== ownBuildOf(context)) throw error;
      await runOwnBuild(checkout, context);
      return build();
    }
  },

  async withVariables(built, wanted, context) {
    const recipe = await cmakeRecipe({ sourceRoot: built.sourceRoot!, build: built.buildDirectory! }, false, context);
    return variablesFromRecipe(recipe, built, wanted, context);
  },

  async withPatch(built, files, context) {
    const recipe = await cmakeRecipe({ sourceRoot: built.sourceRoot!, build: built.buildDirectory! }, false, context);
    return patchedFromRecipe(recipe, built, files, context);
  },

  edits: llvmEdits,
};

async function makeOwnBuild(request: PrepareRequest, context: BuildContext): Promise<Checkout> {
  const checkout = { sourceRoot: checkedSource(request.source!), build: ownBuildOf(context) };
  // Checks the names now, and not after an hour of building.
  const libraries = chooseLibraries(request, [], librariesOf(checkout.sourceRoot), checkout.sourceRoot);
  const targets = libraries.filter(({ folder }) => folder.startsWith('llvm/lib/Target/')).map(({ name }) => name);
  await configureOwnBuild(checkout, { targets, yes: request.yes }, context);
  await runOwnBuild(checkout, context);
  return checkout;
}
