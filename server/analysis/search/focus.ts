// Defines the result of the search: the smallest compile that still fails.
import type { Diagnostic } from '../../base/diagnostics';
import type { StackFrame } from '../../toolchain/coverage/types';
import type { Judge, Verdict } from '../judges/judge';
import type { Stage, Variant } from '../stages/types';

/** What the search found: the steps that are left, and which of those are causal. */
export interface Pruned {
  kept: readonly number[];
  causal: readonly number[];
}

/** What came of leaving some steps out. */
export interface StepFinding extends Verdict {
  steps: readonly number[];
}

/** The smallest compile that still shows the failure. Evidence is gathered on it. */
export interface Focus {
  guilty: number[];
  /** Where the guilty step is a guess among several, all of them. Their code is ranked alike. */
  possiblyGuilty?: number[];
  /** Steps that cannot be told from the guilty ones. The report names them too, and the evidence is not about them. */
  alsoGuilty?: number[];
  firstShownAt?: number;
  /** Fails when compiled with the empty variant. */
  stage: Stage;
  judge: Judge;
  /** Where a test has to start from another stage than `stage`. */
  testStage?: Stage;
  /** Why the guilty step is not the obvious one, or is uncertain. */
  note?: Diagnostic;
  /** From a further search, among required steps that are finer than the others. */
  finer?: StepFinding[];
  /** The stack that made the code at fault, where the search has found it, and the compile that stops there. */
  origin?: { frames: StackFrame[]; upToIt: Variant };
  /** The blocks that each causal step runs within `stage`'s compile, where the compiler can tell exactly. */
  stepRuns?(): Promise<{ step: number; blocks: Uint32Array; sharesFiles?: boolean }[]>;
}
