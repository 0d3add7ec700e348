// Defines a judge and its three answers.
import type { Diagnostic } from '../../base/diagnostics';
import { describeEnd } from '../../base/process/runner';
import type { Outcome, Report } from '../../base/protocol/report';
import type { StackFrame } from '../../toolchain/coverage/types';
import type { Session } from '../session';
import type { Compilation, Compiled, Crash, Variant } from '../stages/types';
import type { Expectation } from './program/behaviour';

/** The same failure, a pass, or no verdict. The third is never shown as either of the others. */
export interface Verdict {
  outcome: Outcome;
  summary: string;
}

export interface Trial extends Verdict {
  compiled: Compiled;
}

/** An input on which the output is wrong. `effect` completes "The pass makes @f …". */
export interface Refutation {
  function: string;
  effect: string;
  inputs: { name: string; value: string }[];
}

/** Knows one failure, and recognises it in other compiles. Its traits say what a trial costs and what it shows. */
export interface Judge {
  readonly failure: Report['failure'];
  /** What the report has to say of this judge's verdicts. */
  readonly diagnostics?: readonly Diagnostic[];
  /** The compile succeeds, and its output is wrong. */
  readonly judgesOutput?: boolean;
  /** It compares a run of the program with a reference, so undefined behaviour can deceive it. */
  readonly runsProgram?: boolean;
  /** What it found is the compiler's fault whatever the input does: a crash, a hang or a counterexample. */
  readonly confirms?: boolean;
  /** How the program should behave. */
  readonly expected?: Expectation;
  /** It needs the whole input, and cannot tell which function or pass is wrong. */
  readonly needsWholeInput?: boolean;
  /** It is the user's own test, so what it finds is the failure, whatever the report's text claims. */
  readonly isUsersOwn?: boolean;
  /** A failing compile ends only at a limit of time or of blocks. */
  readonly waitsForLimit?: boolean;
  /** The function of the compiled code that is wrong, without its `@`. */
  readonly wrongFunction?: string;
  readonly refutation?: Refutation;
  /** What else would explain a failure that is there with every pass off. Absent where nothing else can. */
  readonly otherCause?: Diagnostic;
  /** The first verdict has shown already that the compiler is at fault, so a required step may be blamed. */
  readonly hasControl?: boolean;
  /** The compiler's stack in a compile that failed. */
  stackOf?(compiled: Compiled): StackFrame[];
  /** Present when the failure is a crash. */
  readonly crash?: Crash;
  /** Present when the failure is a program that dies of it. */
  readonly signal?: string;
  /** A hang is measured up to this many blocks rather than for a time, so that its coverage is the same every time. */
  readonly blockLimit?: number;
  /** The judge for a part of the input, which has this share of its size. */
  forPart?(share: number): Judge;
  /** A judge that takes less time and may be wrong, so that its last word has to be confirmed. */
  readonly hasty?: Judge;
  /** How long the first verdict took, beyond the compile. */
  readonly verdictSeconds?: number;
  /** A verdict runs a project's tests, so even a small file is worth narrowing. */
  readonly isSlow?: boolean;
  /** Runs a build that capture.c is linked into, and returns what that recorded. */
  capture?(built: string): Promise<Buffer>;
  /** Compiles the variant and judges it. */
  trial(compilation: Compilation, variant: Variant): Promise<Trial>;
}

export interface NoVerdict {
  cannotJudge: Diagnostic;
  /** Undefined behaviour would explain it, so the sanitizers may have more to say. */
  programMayBeAtFault?: boolean;
}

export interface NoFailure {
  correct: string;
  /** Why the failure may have had no chance to show. */
  doubt?: Diagnostic;
  /** What the program did, where it was run. */
  behaviour?: Expectation;
}

/** A judge for the failure found, a pass, or the reason why there can be neither. */
export type Diagnosis = { judge: Judge } | NoFailure | NoVerdict;

/** Looks for one kind of failure in the compilation's own compile. Undefined where that kind does not apply. */
export type Diagnose = (
  compilation: Compilation,
  compiled: Compiled,
  session: Session,
) => Promise<Diagnosis | undefined>;

const longestExcerpt = 8000;

export function excerpt(text: string): string {
  return text.length > longestExcerpt ? `${text.slice(0, longestExcerpt)}\n[…]` : text;
}

/** For a compile that gave no output, and did not fail in the way sought. */
export function otherFailure({ crash, process }: Compiled): Verdict {
  return { outcome: 'other', summary: crash ? crash.summary : `The compiler ${describeEnd(process)}.` };
}

/** A judge of wrong code: a compile that gives no output is neither the failure nor a pass. */
export function outputJudge(
  traits: Omit<Judge, 'trial'>,
  verdictOn: (compilation: Compilation, output: string, input: string | undefined) => Promise<Verdict>,
): Judge {
  return {
    ...traits,
    judgesOutput: true,
    async trial(compilation, variant) {
      const compiled = await compilation.compile(variant);
      if (compiled.output === undefined) return { ...otherFailure(compiled), compiled };
      return { ...(await verdictOn(compilation, compiled.output, variant.input)), compiled };
    },
  };
}
