// Builds the tools from after an edit.
import type { Host, PatchedFiles } from '../../base/protocol/operations';
import { compilerNamed, componentsOf } from '../../components';
import type { Reproducer } from '../../input/types';
import type { Case } from '../case';
import { bringUpToDate, contextOf, withBaseline } from '../toolchains/building';
import { withPatchedFiles } from '../toolchains/patched';
import { editableToolchain, toolchainOf } from '../toolchains/resolve';

export const toolchainFor = ({ candidates: [reproducer], toolchain }: Case, host: Host) =>
  editableToolchain({ id: toolchain, family: compilerNamed(reproducer!.compiler).family }, host);

/** clang's passes run in the first component of its family. */
export function firstToolOf({ compiler }: Reproducer): string {
  const own = componentsOf(compilerNamed(compiler).family);
  return (own.find((component) => component.compiler === compiler && !component.option) ?? own[0]!).tool;
}

/** The tools from before the user's edit and after it. Only the tool named is sure to have the edit, if one is. */
export async function rebuilt(theCase: Case, host: Host, only?: string, patched?: PatchedFiles) {
  const prepared = await toolchainFor(theCase, host);
  const context = { ...contextOf(prepared, host, theCase.jobs), only };
  const current = await bringUpToDate(prepared, context);
  const manifest = await (patched ? withPatchedFiles(current, patched, context) : withBaseline(current, context));
  const after = toolchainOf(manifest);
  return { manifest, context, before: after.baseline ?? after, after };
}
