import type { Case } from '../case';
import { compilerNamed } from '../compilers';
import type { Host } from '../protocol/operations';
import { bringUpToDate, contextOf } from '../toolchain/building';
import { editableToolchain } from '../toolchain/edited';
import { toolchainOf } from '../toolchain/resolve';

export const toolchainFor = ({ candidates: [reproducer], toolchain }: Case, host: Host) =>
  editableToolchain({ id: toolchain, family: compilerNamed(reproducer!.compiler).family }, host);

export const firstToolOf = ({ candidates }: Case) => (candidates[0]!.compiler === 'llc' ? 'llc' : 'opt');

/** The tools from before the user's edit and after it. Only the tool named is sure to have the edit, if one is. */
export async function rebuilt(theCase: Case, host: Host, only?: string) {
  const prepared = await toolchainFor(theCase, host);
  const context = { ...contextOf(prepared.id, host, theCase.jobs), only };
  const manifest = await bringUpToDate(prepared, context);
  const after = toolchainOf(manifest);
  return { manifest, context, before: after.baseline ?? after, after };
}
