// Finds the instructions at which two runs first differ.
import { calleeOf } from '../../model';
import { poison } from '../machine/vague';
import { scalarsOf, type Value } from '../machine/values';
import { allows } from '../search/compare';
import type { Step, Trace } from './trace';

export type Steps = [before: Step | undefined, after: Step | undefined];

/** The same for an instruction whose values were only renumbered. */
const shapeOf = ({ instruction }: Step) => instruction.text.replace(/%\d+|, !.*| #\d+/g, '');
const operationOf = ({ instruction: it, operands }: Step) => [it.opcode, calleeOf(it), operands.length].join();
const hasPoison = (value: Value | undefined) => value !== undefined && scalarsOf(value).includes(poison);

function origin(step: Step | undefined): Step | undefined {
  // A phi whose flags made poison is the origin of that.
  while (step?.relays && hasPoison(step.relays.result) === hasPoison(step.result)) step = step.relays;
  return step;
}

/** Walks back from two steps that differ, for as long as they do the same thing to operands that already differed. */
export function divergenceOf([before, after]: Steps, source: Trace): Steps {
  while (before && after) {
    const [mine, theirs] = [before, after];
    const isObserved = !mine.instruction.result;
    if (operationOf(mine) !== operationOf(theirs) || (!isObserved && shapeOf(mine) !== shapeOf(theirs))) break;
    const index = mine.operands.findIndex((value, at) => !allows(value, theirs.operands[at]!));
    if (!theirs.producers[index]) break;
    [before, after] = [origin(mine.producers[index]), origin(theirs.producers[index])];
  }
  // New poison is followed to the instruction that made it, unless the source makes it too.
  const poisoned = new Set(source.steps.filter((step) => hasPoison(step.result)).map(shapeOf));
  while (after && (after.result === undefined || hasPoison(after.result))) {
    const producer = origin(after.producers[after.operands.findIndex(hasPoison)]);
    const isOnlyInLanes = Array.isArray(producer?.result) && /element|shuffle/.test(producer.instruction.opcode);
    if (!producer || isOnlyInLanes || poisoned.has(shapeOf(producer))) break;
    const { result } = producer.instruction;
    [before, after] = [
      source.steps.findLast((it) => it.instruction.result === result && !/^%\d+$/.test(result!)),
      producer,
    ];
  }
  return [before, after];
}

/** The first branch that both sides have, and that goes different ways. */
export function firstFork(source: Trace, target: Trace): Steps | undefined {
  const [mine, theirs] = [source, target].map(({ steps }) =>
    steps.filter((it) => it.instruction.labels.length > 1 && it.instruction.opcode !== 'phi'),
  );
  for (const [index, before] of mine!.entries()) {
    const after = theirs![index];
    if (after?.edge === undefined || String(after.instruction.labels) !== String(before.instruction.labels))
      return undefined;
    if (after.edge !== before.edge) return [before, after];
  }
  return undefined;
}
