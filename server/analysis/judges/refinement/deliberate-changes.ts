// Recognises passes that are meant to change what code does.
import type { Compilation } from '../../stages/types';

/** Sanitizers, profiling, hardening, and passes that apply what the user or the linker has declared. */
export const changingPasses = new Set(
  `asan asan-module hwasan msan msan-module tsan tsan-module dfsan nsan rtsan tysan sancov sancov-module sanmd-module
  bounds-checking poison-checking memprof memprof-module alloc-token insert-gcov-profiling instrorderfile instrprof
  pgo-instr-gen ctx-instr-gen ctx-instr-lower ee-instrument jmc-instrumenter safe-stack stack-protector kcfi cfguard
  cross-dso-cfi lowertypetests simplify-type-tests wholeprogramdevirt shadow-stack-gc-lowering gc-lowering
  place-safepoints lower-emutls rewrite-statepoints-for-gc lower-invoke sjlj-eh-prepare forceattrs internalize
  metarenamer rewrite-symbols`.split(/\s+/),
);

/** The passes that are meant to change what code does, where they have a part in this output. */
export async function deliberateChanges(compilation: Compilation, output: string): Promise<string[]> {
  const changing = compilation.steps.filter(({ name }) => changingPasses.has(name));
  if (changing.length === 0) return [];
  const steps = compilation.steps.filter((step) => !changing.includes(step)).map(({ id }) => id);
  return (await compilation.compile({ steps })).output === output ? [] : [...new Set(changing.map(({ name }) => name))];
}
