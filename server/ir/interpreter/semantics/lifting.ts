// Extends operations on numbers to vectors, poison and unknown bits.
import type { DataLayout } from '../../layout';
import { scalarOf, type Instruction, type IrFunction, type Operation, type Type } from '../../model';
import type { Executable, Run, Semantics } from '../machine/run';
import { notModelled } from '../machine/stop';
import { anyValue, casesOf, MAYBE_POISON, poison, UNDEF, type Bits } from '../machine/vague';
import { either, traitsOf, withTraits, type Scalar } from '../machine/values';

/** Where an operation stands. A constant expression is in no function. */
export interface Context {
  program: Executable;
  layout: DataLayout;
  within?: IrFunction;
  instruction?: Instruction;
}

export type LaneSemantics = (run: Run, operands: Scalar[]) => Scalar;
export type Definition = (operation: Operation, context: Context) => Semantics;

/** Applies it to each lane. A scalar operand goes to all of them. */
export function lanewise(type: Type, lane: LaneSemantics): Semantics {
  if (type.kind !== 'vector') return lane as Semantics;
  return (run, operands) => {
    const result: Scalar[] = [];
    run.spend(type.length >> 1);
    for (let index = 0; index < type.length; index++) {
      result.push(lane(run, operands.map((it) => (Array.isArray(it) ? it[index] : it)) as Scalar[]));
    }
    return result;
  };
}

const mostOpenBits = 3;

/**
 * Extends a function of numbers to poison, which spreads, and to vague operands. Where those stand for too many values
 * to try each, `estimate` must cover every result.
 */
export function onNumbers(
  bits: number,
  exact: (operands: bigint[], run: Run) => Scalar,
  estimate: (operands: Bits[]) => Scalar = () => anyValue(bits, MAYBE_POISON),
): LaneSemantics {
  return (run, operands) => {
    let isPlain = true;
    for (const operand of operands) {
      if (operand === poison) return poison;
      if (typeof operand !== 'bigint') isPlain = false;
    }
    if (isPlain) return exact(operands as bigint[], run);
    const numbers = operands as Bits[];
    if (!run.coversAll) return exact(numbers.map(run.settle, run), run);

    let combinations: bigint[][] | undefined = [[]];
    for (const operand of numbers) {
      const cases = casesOf(operand, mostOpenBits);
      combinations = cases && combinations?.flatMap((earlier) => cases.map((next) => [...earlier, next]));
    }
    run.spend(combinations?.length ?? 0);
    const result = combinations?.map((it) => exact(it, run)).reduce((a, b) => either(a, b, bits)) ?? estimate(numbers);
    return withTraits(result, inheritedTraits(operands), bits);
  };
}

export const inheritedTraits = (operands: Scalar[]) =>
  operands.reduce<number>((traits, it) => traits | traitsOf(it), 0) & (UNDEF | MAYBE_POISON);

/** Of an integer or float type, or of a vector's lanes. */
export function widthOf(type: Type): number {
  const scalar = scalarOf(type);
  return scalar.kind === 'int' || scalar.kind === 'float' ? scalar.bits : notModelled(`arithmetic on ${type.text}`);
}

/** The same definition for each of the names. */
export const each = (names: string, define: (name: string) => Definition): Record<string, Definition> =>
  Object.fromEntries(names.split(' ').map((name) => [name, define(name)]));

type NamedLane = (name: string, operation: Operation, context: Context) => LaneSemantics;

/** The same for operations that treat each lane of a vector alike. */
export const eachLanewise = (names: string, lane: NamedLane) =>
  each(names, (name) => (operation, context) => lanewise(operation.type, lane(name, operation, context)));
