import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { originsCompileFlags, originsLinkFlags, originsSource } from '../../../toolchain/coverage/flags';
import { probeVersion } from '../../../toolchain/build/freshness';
import { CompileFailure } from '../../../toolchain/compile-errors';
import { runClang } from './compile';
import type { RecipeContext } from './recipe';

/** What to add to the link of `opt`. Nothing, where the tracer does not compile against this LLVM: reports then say so. */
export async function originsInputs(context: RecipeContext): Promise<string[]> {
  const { recipe, store } = context;
  const model = 'llvm/lib/IR/Instruction.cpp';
  if (!recipe.builds(model) || !existsSync(join(recipe.sourceRoot, model))) return [];
  const { common } = recipe.flagsOf(model);
  const flags = [...common, ...originsCompileFlags];
  try {
    const object = await store.get({
      name: 'origins',
      extension: '.o',
      identity: [recipe.clang.identity, probeVersion(), ...flags],
      make: (output, depfile) =>
        runClang(
          'The tracer of origins',
          [...flags, '-c', originsSource, '-MMD', '-MF', depfile, '-o', output],
          context,
        ),
    });
    return [object, ...originsLinkFlags()];
  } catch (error) {
    if (error instanceof CompileFailure) return [];
    throw error;
  }
}
