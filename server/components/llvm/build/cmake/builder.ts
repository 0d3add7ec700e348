// Instruments a checkout through its CMake and Ninja build.
import { join } from 'node:path';
import { isCode } from '../../../../base/diagnostics';
import { errorOf, FaultlineError } from '../../../../base/diagnostics/errors';
import type { PrepareRequest } from '../../../../base/protocol/operations';
import type { BuildContext } from '../../../../toolchain/builder';
import { chooseLibraries, isTarget, librariesOf } from '../libraries';
import { recipeBuilder, type Site } from '../recipe-builder';
import { checkedBuild, checkedSource, idOf, type Checkout } from './checkout';
import { configureOwnBuild, runOwnBuild } from './own-build';
import { cmakeRecipe } from './recipe';

const ownBuildOf = ({ directory }: BuildContext) => join(directory, 'build');
const checkoutAt = (site: Site): Checkout => ({ sourceRoot: site.sourceRoot!, build: site.buildDirectory! });

const builder = recipeBuilder({
  kind: 'cmake-llvm',

  claim({ gcc, source, build }) {
    if (gcc || !source) return undefined;
    return build ? idOf(checkedSource(source), checkedBuild(source, build).build) : idOf(checkedSource(source));
  },

  async locate(request, context) {
    const { source, build } = request;
    const checkout = build ? checkedBuild(source!, build) : await makeOwnBuild(request, context);
    return { sourceRoot: checkout.sourceRoot, buildDirectory: checkout.build };
  },

  async recipeOf(site, context, request) {
    const recipe = await cmakeRecipe(checkoutAt(site), request?.yes, context);
    if (request?.backend && !recipe.links.llc) throw errorOf('back-end-not-built', { build: site.buildDirectory! });
    const unbuilt = request && context.components.find(({ option, tool }) => option && !recipe.links[tool]);
    if (unbuilt)
      throw errorOf('component-not-built', {
        option: unbuilt.option!,
        tool: unbuilt.tool,
        build: site.buildDirectory!,
      });
    return recipe;
  },
});

/** A developer's checkout, with their CMake and Ninja build or with one that we make. */
export const cmakeLlvmBuilder: typeof builder = {
  ...builder,
  rebuild: (previous, context) =>
    builder.rebuild(previous, context).catch(async (error: unknown) => {
      const needsNinja = error instanceof FaultlineError && isCode(error.diagnostic, 'change-needs-ninja');
      if (!needsNinja || previous.buildDirectory !== ownBuildOf(context)) throw error;
      await runOwnBuild(checkoutAt(previous), context);
      return builder.rebuild(previous, context);
    }),
};

async function makeOwnBuild(request: PrepareRequest, context: BuildContext): Promise<Checkout> {
  const checkout = { sourceRoot: checkedSource(request.source!), build: ownBuildOf(context) };
  // Checks the names now, and not after an hour of building.
  const available = librariesOf(checkout.sourceRoot, context.components);
  const libraries = chooseLibraries(request, [], available, checkout.sourceRoot);
  const targets = libraries.filter(isTarget).map(({ name }) => name);
  await configureOwnBuild(checkout, { targets, yes: request.yes }, context);
  await runOwnBuild(checkout, context);
  return checkout;
}
