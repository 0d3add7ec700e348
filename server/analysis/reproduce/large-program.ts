// Spares a large program the instrumented compile of all its code.
import { detectWrongBehaviour } from '../judges/program';
import type { Attempt, Uncompiled } from './attempt';
import { reopened } from './attempt';

/** In bytes of IR, or of source for GCC. */
const largeInput = 100_000;

/** Undefined unless the uninstrumented build makes it go wrong. The instrumented one then has to repeat that on a part. */
export async function wrongWithoutInstrumentation(setup: Uncompiled): Promise<Attempt | undefined> {
  const { chain, session, reproducer } = setup;
  const { program, input } = chain.whole;
  const isWanted =
    program &&
    input.length >= largeInput &&
    session.judging.testScript === undefined &&
    (reproducer.claim?.kind ?? 'miscompilation') === 'miscompilation';
  const toolchain = isWanted && chain.first.probe && (await session.compilers.uninstrumented(setup.toolchain));
  const compiled = toolchain && (await (await reopened({ ...setup, toolchain }))?.whole.compile({}));
  const diagnosis = compiled && (await detectWrongBehaviour(chain.whole, compiled, session));
  return diagnosis && 'judge' in diagnosis ? { ...setup, compiled, quickly: { toolchain, diagnosis } } : undefined;
}
