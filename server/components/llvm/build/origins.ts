// Compiles the tracer that records which code changes each instruction.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { originsCompileFlags, originsLinkFlags, originsSource } from '../../../toolchain/coverage/flags';
import { probeVersion } from '../../../toolchain/build/freshness';
import { CompileFailure } from '../../../toolchain/compile-errors';
import { runClang } from './compile';
import type { RecipeContext } from './recipe';

/** What the tracer adds to a link. Nothing, where it does not compile against this LLVM: reports then say so. */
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
      make(output, depfile) {
        const args = [...flags, '-c', originsSource, '-MMD', '-MF', depfile, '-o', output];
        return runClang('The tracer of origins', args, context);
      },
    });
    return [object, ...originsLinkFlags()];
  } catch (error) {
    if (error instanceof CompileFailure) return [];
    throw error;
  }
}
