import type { Compilation } from '../../../analysis/stages/types';
import { seesAcrossFunctions } from '../../../analysis/judges/refinement';
import { builtinChecker } from '../../../analysis/judges/refinement/builtin';
import type { Refinement, RefinementChecker } from '../../../analysis/judges/refinement/checker';
import type { InstructionValue } from '../../../base/protocol/wrong-run';
import type { Transition } from './trace';

export type Checker = (before: string, after: string) => Promise<Refinement>;

/** An input on which the code after a step does what the code before it could not. */
export interface Refutation {
  function: string;
  inputs: { name: string; value: string }[];
  /** The value of each instruction that ran, by its line. One without a result has an empty text. */
  before: Map<number, string>;
  after: Map<number, string>;
  /** The lines at which the two sides first part. One is absent where that side has no such instruction. */
  parting: { before?: number; after?: number };
  /** What the new code does there: "divides by 0". */
  why: string;
  /** Completes "makes @f …". */
  effect: string;
  /** Tells quickly whether other versions of the code are wrong too. */
  again: Checker;
}

const seconds = 10;

/** Only the built-in judge gives values, whichever judge found the failure. */
export function checkerFor(stage: Compilation, checker: RefinementChecker = builtinChecker()): Checker {
  const scope = seesAcrossFunctions(stage) ? 'external' : 'all';
  return (before, after) => checker.check(before, after, seconds, { scope });
}

export async function refute(
  change: Pick<Transition, 'before' | 'after'>,
  check: Checker,
): Promise<Refutation | undefined> {
  const found = await check(change.before.text, change.after.text);
  if (found.result !== 'wrong' || !found.run) return undefined;
  const { run, rechecker } = found;
  const { before, after } = run.parting;
  // In a loop, the values at the parting say more than the last ones.
  const byLine = (values: InstructionValue[], parting?: InstructionValue) =>
    new Map([...values, ...(parting ? [parting] : [])].map(({ line, value }) => [line, value]));
  return {
    function: run.function,
    inputs: run.inputs.map(({ name, value }) => ({ name, value })),
    before: byLine(run.before, before),
    after: byLine(run.after, after),
    parting: { before: before?.line, after: after?.line },
    why: whyOf(run.problem, before, after),
    // returns 1 instead of 0 → return 1 instead of 0
    effect: run.problem
      .replace(/^has undefined behaviour.*/s, 'undefined')
      .replace(/^does not/, 'not')
      .replace(/^(pass)es|^(\w+)s\b/, '$1$2'),
    again: (source, target) => rechecker.check(source, target, seconds),
  };
}

function whyOf(problem: string, before: InstructionValue | undefined, after: InstructionValue | undefined): string {
  if (!after) return 'is missing from the new code';
  const [, undefinedBecause] = after.value.split('undefined behaviour: ');
  if (undefinedBecause) return undefinedBecause;
  if (after.value.startsWith('goes to')) return after.value + (before ? `, where the old code ${before.value}` : '');
  if (
    !after.text.startsWith('%') ||
    (/\bcall\b/.test(after.text) && /^(passes|calls|prints)/.test(problem) && after.value === before?.value)
  )
    return problem;
  const isComparable =
    before?.value && before.value !== after.value && before.value.startsWith('<') === after.value.startsWith('<');
  return `is ${after.value}${isComparable ? `, where the old code has ${before.value}` : ''}`;
}
