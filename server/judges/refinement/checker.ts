export type Refinement =
  | { result: 'correct' }
  | { result: 'wrong'; error: string; counterexample: string; function?: string }
  | { result: 'unknown'; why: string };

/** Decides whether one module of IR is a correct translation of another. */
export interface RefinementChecker {
  /** As a sentence names it. */
  readonly name: string;
  /** The IR as the checker reads it, without what it cannot model. */
  asRead(ir: string): string;
  check(source: string, target: string, seconds: number): Promise<Refinement>;
}
