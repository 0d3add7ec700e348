// Gets a counterexample for a pass's change, and says what goes wrong in it.
import { seesAcrossFunctions } from '../../../analysis/judges/refinement';
import { builtinChecker } from '../../../analysis/judges/refinement/builtin';
import type { Refinement, RefinementChecker } from '../../../analysis/judges/refinement/checker';
import type { Compilation } from '../../../analysis/stages/types';
import {
  lanesOf,
  showsPoison,
  type InstructionValue,
  type ShownValue,
  type WrongRun,
} from '../../../base/protocol/wrong-run';
import { KnownInput } from '../../../ir/interpreter';
import type { Transition } from './trace';

export type Checker = (before: string, after: string) => Promise<Refinement>;

/** An input on which the code after a step does what the code before it could not. */
export interface Refutation {
  function: string;
  inputs: { name: string; value: string }[];
  input: KnownInput;
  /** The same by name, with their lanes. */
  inputValues: Map<string, ShownValue>;
  /** The value of each instruction that ran, by its line. One without a result has an empty text. */
  before: Map<number, InstructionValue>;
  after: Map<number, InstructionValue>;
  /** The lines at which the two sides first differ. One is absent where that side has no such instruction. */
  divergence: { before?: number; after?: number };
  /** What the new code does there: "divides by 0". */
  why: string;
  /** Set where `why` is about poison, or else about undefined behaviour of the function as a whole. */
  cause?: 'poison' | 'undefined';
  /** Completes "makes @f …". */
  effect: string;
  /** Tells quickly whether other versions of the code are wrong too. */
  again: Checker;
}

const seconds = 10;

/** Only the built-in judge gives values, whichever judge found the failure. */
export function checkerFor(stage: Compilation, checker: RefinementChecker = builtinChecker()): Checker {
  const scope = seesAcrossFunctions(stage) ? 'external' : 'all';
  return (before, after) => checker.check(before, after, seconds, { scope, rules: stage.rules });
}

export async function refute(
  change: Pick<Transition, 'before' | 'after'>,
  check: Checker,
): Promise<Refutation | undefined> {
  const found = await check(change.before.text, change.after.text);
  if (found.result !== 'wrong' || !found.run) return undefined;
  const { run, rechecker } = found;
  const { before, after } = run.parting;
  // In a loop, the values at the first difference say more than the last ones.
  const byLine = (values: InstructionValue[], first?: InstructionValue) =>
    new Map([...values, ...(first ? [first] : [])].map((it) => [it.line, it]));
  return {
    function: run.function,
    input: found.input!,
    inputs: run.inputs.map(({ name, value }) => ({ name, value })),
    inputValues: new Map(run.inputs.map((input) => [input.name, input])),
    before: byLine(run.before, before),
    after: byLine(run.after, after),
    divergence: { before: before?.line, after: after?.line },
    ...reasonOf(run),
    effect: run.effect!,
    again: (source, target) => rechecker.check(source, target, seconds),
  };
}

function reasonOf({ problem, kind, involvesPoison, parting }: WrongRun): Pick<Refutation, 'why' | 'cause'> {
  const { before, after } = parting;
  if (!after) return { why: 'is missing from the new code' };
  const cause = involvesPoison ? 'poison' : undefined;
  if (after.undefinedBehaviour) return { why: after.undefinedBehaviour, cause };
  if (after.successor) return { why: after.value + (before ? `, where the old code ${before.value}` : '') };
  const isWrongCall = (kind === 'argument' || kind === 'call' || kind === 'output') && /\bcall\b/.test(after.text);
  if (!after.text.startsWith('%') || (isWrongCall && after.value === before?.value))
    return { why: problem, cause: cause ?? (kind === 'undefined' ? kind : undefined) };
  const isScalar = (value: ShownValue) => lanesOf(value).length === 1;
  const old =
    before?.value && before.value !== after.value && isScalar(before) === isScalar(after) ? before : undefined;
  const why = `is ${after.value}${old ? `, where the old code has ${old.value}` : ''}`;
  return { why, cause: [after, old].some(showsPoison) ? 'poison' : undefined };
}
