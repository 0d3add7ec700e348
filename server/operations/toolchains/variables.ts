// Builds a copy of a tool with debug information for one file.
import type { Host } from '../../base/protocol/operations';
import type { WithVariables } from '../../toolchain/builder';
import { readManifest } from '../../toolchain/store';
import { builderOf, changeToolchain, contextOf } from './building';

/** A copy of a tool in which a debugger sees one file's variables. Undefined where the toolchain cannot make one. */
export async function toolWithVariables(id: string, wanted: WithVariables, host: Host): Promise<string | undefined> {
  const manifest = readManifest(id);
  const builder = manifest && builderOf(manifest);
  if (!manifest || !builder?.withVariables) return undefined;
  const context = contextOf(manifest, host);
  let path: string | undefined;
  await changeToolchain(context, async (current = manifest) => {
    path = await builder.withVariables!(current, wanted, context);
    return current;
  });
  return path;
}
