// Reads the C++ class of each LLVM pass from the checkout.
import type { SourceRoot } from './source-root';

// LOOP_PASS("indvars", IndVarSimplifyPass())     FUNCTION_PASS_WITH_PARAMS("gvn", "GVNPass", …
const registered = /_PASS(?:_WITH_PARAMS)?\(\s*"([\w-]+)",\s*"?(\w+)/g;

/** The C++ class of each of LLVM's passes, by the pass's name, as this checkout registers them. */
export async function passClasses(root: SourceRoot | undefined): Promise<Map<string, string>> {
  const registry = (await root?.read('llvm/lib/Passes/PassRegistry.def'))?.toString() ?? '';
  return new Map([...registry.matchAll(registered)].map(([, name, className]) => [name!, className!]));
}
