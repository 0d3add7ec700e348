// The semantics of operations on vectors and aggregates.
import { scalarOf, type Operation, type Type } from '../../model';
import { ones, truth } from '../machine/bits';
import type { Run } from '../machine/run';
import { notModelled } from '../machine/stop';
import { anyValue, MAYBE_POISON, poison, UNDEF, Vague } from '../machine/vague';
import { filled, type Scalar, type Value } from '../machine/values';
import { floatCombiner } from './floats';
import { extremeLane } from './integer-intrinsics';
import { integerLane } from './integers';
import { each, lanewise, onNumbers, widthOf, type Context, type Definition, type LaneSemantics } from './lifting';

const lengthOf = (type: Type) => (type.kind === 'vector' ? type.length : notModelled(`lanes of ${type.text}`));
const anything = (type: Type, { layout }: Context) =>
  filled(type, (it) => anyValue(layout.bitsOf(it), MAYBE_POISON | UNDEF));

/** An operation on the lane that its last operand names. */
function atLane(use: (operands: Value[], lane: number) => Value): Definition {
  return ({ type, operands }, context) => {
    const length = lengthOf(operands[0]!.type);
    return (run: Run, given) => {
      const index = run.concrete(given.at(-1)!);
      if (index instanceof Vague) return anything(type, context);
      return typeof index === 'bigint' && index < length ? use(given, Number(index)) : filled(type, () => poison);
    };
  };
}

function replaced(whole: Value, [index, ...deeper]: number[], part: Value): Value {
  return index === undefined
    ? part
    : (whole as Value[]).with(index, replaced((whole as Value[])[index]!, deeper, part));
}

export const vectorInstructions: Record<string, Definition> = {
  extractelement: atLane(([vector], lane) => (vector as Value[])[lane]!),
  insertelement: atLane(([vector, element], lane) => (vector as Value[]).with(lane, element!)),
  shufflevector:
    ({ type }, { layout }) =>
    (run, operands) => {
      const [first, second, mask] = operands as [Value[], Value[], Scalar[]];
      // Up to LLVM 16, a mask says `undef`, and so is the lane.
      const unchosen = (index: Scalar) =>
        index === poison || run.coversAll ? poison : anyValue(layout.bitsOf(scalarOf(type)), UNDEF);
      run.spend(mask.length >> 2);
      return mask.map((index) =>
        typeof index === 'bigint'
          ? (first[Number(index)] ?? second[Number(index) - first.length] ?? poison)
          : unchosen(index),
      );
    },
  extractvalue:
    ({ indices }) =>
    (_, [whole]) =>
      indices!.reduce((value, index) => (value as Value[])[index]!, whole!),
  insertvalue:
    ({ indices }) =>
    (_, [whole, part]) =>
      replaced(whole!, indices!, part!),
};

function reducer(name: string, operation: Operation, context: Context): LaneSemantics {
  const { type } = operation;
  if (type.kind !== 'float')
    return /min|max/.test(name) ? extremeLane(name, widthOf(type)) : integerLane(name, widthOf(type));
  return floatCombiner(name, operation, { ...operation.operands[0]!, type }, context);
}

const rearranging =
  (arrange: (operands: Value[][], type: Type) => Value): Definition =>
  ({ type }) =>
  (_, operands) =>
    arrange(operands as Value[][], type);

export const vectorIntrinsics: Record<string, Definition> = {
  ...each(
    'add mul and or xor smin smax umin umax fadd fmul fmin fmax fminimum fmaximum'.replace(/\w+/g, 'vector.reduce.$&'),
    (name) => (operation, context) => {
      const combine = reducer(name.split('.')[2]!, operation, context);
      return (run, operands) => {
        const lanes = operands.flat() as Scalar[];
        run.spend(lanes.length);
        // Flags apply to a lone lane too.
        if (lanes.length === 1) lanes.push(...(/min|max/.test(name) ? lanes : []));
        return lanes.reduce((a, b) => combine(run, [a, b]));
      };
    },
  ),
  'vector.reverse': rearranging(([vector]) => vector!.toReversed()),
  'vector.extract': rearranging(([vector, at], type) => vector!.slice(Number(at), Number(at) + lengthOf(type))),
  'vector.insert': rearranging(([vector, part, at]) => vector!.toSpliced(Number(at), part!.length, ...part!)),
  'vector.interleave2': rearranging(([even, odd]) => even!.flatMap((lane, index) => [lane, odd![index]!])),
  'vector.deinterleave2': rearranging(([vector]) => [0, 1].map((side) => vector!.filter((_, at) => at % 2 === side))),
  stepvector: rearranging((_, type) =>
    Array.from({ length: lengthOf(type) }, (_, at) => BigInt(at) & ones(widthOf(type))),
  ),
  'get.active.lane.mask'({ type }) {
    const lanes = Array.from({ length: lengthOf(type) }, (_, at) => BigInt(at));
    const isActive = ([base, count, lane]: bigint[], run: Run) =>
      // Before LLVM 22, a count of 0 gives poison.
      count === 0n && run.coversAll ? anyValue(1, MAYBE_POISON) : truth(base! + lane! < count!);
    const mask = lanewise(type, onNumbers(1, isActive));
    return (run, operands) => mask(run, [...operands, lanes]);
  },
};
