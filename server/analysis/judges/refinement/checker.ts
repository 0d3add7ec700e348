// Defines what a checker of refinement answers.
import type { WrongRun } from '../../../base/protocol/wrong-run';
import type { KnownInput, Rules, Scope } from '../../../ir/interpreter';

export interface Wrong {
  result: 'wrong';
  /** One sentence. */
  summary: string;
  /** Without its `@`. */
  function?: string;
  counterexample: string;
  /** The counterexample as data. Alive2 gives none. */
  run?: WrongRun;
  /** Its input, in the form that the interpreter takes. */
  input?: KnownInput;
  /** The checker that found it, set up to tell quickly whether other outputs are wrong too. */
  rechecker: RefinementChecker;
}

export type Refinement =
  /** `proved` is false where no counterexample was found, and no more than that. `why` is a clause. */
  { result: 'correct'; proved: boolean; why: string } | Wrong | { result: 'unknown'; why: string };

export interface CheckOptions {
  scope?: Scope;
  /** Those of the compiler that made the target. */
  rules?: Rules;
  /** Steps for the built-in judge. */
  budget?: number;
  /** Finding nothing would end the run, so it is worth some seconds more. */
  insists?: boolean;
}

/** Decides whether one module of IR is a correct translation of another. */
export interface RefinementChecker {
  check(source: string, target: string, seconds: number, options?: CheckOptions): Promise<Refinement>;
}

export const asSentence = (clause: string) => `${clause[0]!.toUpperCase()}${clause.slice(1)}.`;
