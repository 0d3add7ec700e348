// Builds a toolchain with a patch that is not on disk.
import { errorOf } from '../../base/diagnostics/errors';
import type { PatchedFiles } from '../../base/protocol/operations';
import { sha256 } from '../../base/storage/cache';
import type { BuildContext, Manifest } from '../../toolchain/builder';
import { builderOf, changeToolchain } from './building';

/** The toolchain as it would be with these files, with its present tools as the baseline. It is not saved. */
export async function withPatchedFiles(manifest: Manifest, files: PatchedFiles, context: BuildContext) {
  const builder = builderOf(manifest);
  if (!builder.withPatch) throw errorOf('no-private-patch', { toolchain: manifest.id });
  let patched = manifest;
  await changeToolchain(context, async (current = manifest) => {
    const { built, behind } = await builder.withPatch!(current, files, context);
    patched = {
      ...current,
      tools: { ...current.tools, ...built },
      buildId: sha256(JSON.stringify(built)).slice(0, 16),
      behind,
      baselineTools: current.tools,
      baselineBuildId: current.buildId,
      isBaselineBehind: undefined,
    };
    return current;
  });
  return patched;
}
