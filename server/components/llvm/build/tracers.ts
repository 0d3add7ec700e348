// Compiles the tracers that record who changes each instruction, what the analyses answer and what the verifiers say.

import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { writeIfChanged } from '../../../toolchain/build/files';
import { probeVersion } from '../../../toolchain/build/freshness';
import { CompileFailure } from '../../../toolchain/compile-errors';
import { originsSource, tracerCompileFlags, verifiersSource, wrapsOf } from '../../../toolchain/coverage/flags';
import { answerHooks } from './answer-hooks';
import { runClang } from './compile';
import { RecipeContext } from './recipe';

/** What the tracers add to a link. One that does not compile against this LLVM adds nothing, and reports say so. */
export async function tracerInputs(linked: readonly string[], context: RecipeContext): Promise<string[]> {
  const { recipe, store, runner, directory } = context;
  const model = 'llvm/lib/IR/Instruction.cpp';
  if (!recipe.builds(model) || !existsSync(join(recipe.sourceRoot, model))) return [];
  const flags = [...recipe.flagsOf(model).common, ...tracerCompileFlags];
  const compiled = async (source: string, linkFlags: string[]) => {
    try {
      const object = await store.get({
        name: basename(source, '.cpp'),
        extension: '.o',
        identity: [recipe.clang.identity, probeVersion(), ...flags, ...linkFlags],
        make(output, depfile) {
          const args = [...flags, `-I${dirname(originsSource)}`, '-c', source, '-MMD', '-MF', depfile, '-o', output];
          return runClang(`The tracer ${basename(source)}`, args, context);
        },
      });
      return [object, ...linkFlags];
    } catch (error) {
      if (error instanceof CompileFailure) return [];
      throw error;
    }
  };
  const answers = async () => {
    const analyses = linked.filter((path) => /\/libLLVMAnalysis\.a$|\/LLVMAnalysis\.dir\//.test(path));
    if (analyses.length === 0) return [];
    const { source, linkFlags } = await answerHooks(analyses, runner);
    return compiled(await writeIfChanged(join(directory, 'generated/answer-hooks.cpp'), source), linkFlags);
  };
  const origins = async () => {
    const own = await compiled(originsSource, wrapsOf(originsSource));
    return own.length > 0 ? [...own, ...(await compiled(verifiersSource, wrapsOf(verifiersSource)))] : [];
  };
  return (await runner.map([answers, origins], (compile) => compile())).flat();
}
