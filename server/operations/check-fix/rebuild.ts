import type { Case } from '../case';
import { compilerNamed } from '../../components';
import type { Host, PatchedFiles } from '../../base/protocol/operations';
import { bringUpToDate, contextOf } from '../toolchains/building';
import { editableToolchain } from '../toolchains/edited';
import { withPatchedFiles } from '../toolchains/patched';
import { toolchainOf } from '../toolchains/resolve';

export const toolchainFor = ({ candidates: [reproducer], toolchain }: Case, host: Host) =>
  editableToolchain({ id: toolchain, family: compilerNamed(reproducer!.compiler).family }, host);

export const firstToolOf = ({ candidates }: Case) => (candidates[0]!.compiler === 'llc' ? 'llc' : 'opt');

/** The tools from before the user's edit and after it. Only the tool named is sure to have the edit, if one is. */
export async function rebuilt(theCase: Case, host: Host, only?: string, patched?: PatchedFiles) {
  const prepared = await toolchainFor(theCase, host);
  const context = { ...contextOf(prepared.id, host, theCase.jobs), only };
  const current = await bringUpToDate(prepared, context);
  const manifest = patched ? await withPatchedFiles(current, patched, context) : current;
  const after = toolchainOf(manifest);
  return { manifest, context, before: after.baseline ?? after, after };
}
