// The semantics of integer intrinsics.
import { bitLength } from '../../floats';
import { ones, signBit, signed, truth } from '../machine/bits';
import { anyValue, MAYBE_POISON, poison } from '../machine/vague';
import type { Scalar } from '../machine/values';
import { comparison } from './integers';
import { each, eachLanewise, lanewise, onNumbers, widthOf, type Definition, type LaneSemantics } from './lifting';

type Compute = (operands: bigint[], bits: number) => Scalar;

const digits = (value: bigint, bits: number) => value.toString(2).padStart(bits, '0');
const rangeOf = (name: string, bits: number) => (name[0] === 's' ? [-signBit(bits), ones(bits - 1)] : [0n, ones(bits)]);
const numberOf = (name: string, value: bigint, bits: number) => (name[0] === 's' ? signed(value, bits) : value);

/** `sadd.sat` and `umul.with.overflow`, without the limit of their width. */
function unbounded(name: string, [first, second]: bigint[], bits: number): bigint {
  const [a, b] = [numberOf(name, first!, bits), numberOf(name, second!, bits)];
  const operation = name.slice(1, 4);
  return operation === 'add' ? a + b : operation === 'sub' ? a - b : operation === 'mul' ? a * b : a << second!;
}

export function clamped(name: string, value: bigint, bits: number): bigint {
  const [least, most] = rangeOf(name, bits) as [bigint, bigint];
  return (value < least ? least : value > most ? most : value) & ones(bits);
}

export function extremeLane(name: string, bits: number): LaneSemantics {
  const prefersFirst = comparison(name[0] + (name.endsWith('min') ? 'lt' : 'gt'), bits);
  const pick = ([a, b]: bigint[]) => (prefersFirst(a!, b!) ? a! : b!);
  return onNumbers(bits, pick, () => anyValue(bits));
}

/** `mayPoison` says, for vague operands, whether any value could make poison. */
function intrinsic(compute: Compute, mayPoison: (last: Scalar) => boolean = () => false): Definition {
  return ({ type, operands }) => {
    const [from, to] = [widthOf(operands[0]!.type), widthOf(type)];
    const exact = (numbers: bigint[]) => {
      const result = compute(numbers, from);
      return typeof result === 'bigint' ? result & ones(to) : result;
    };
    const estimate = (given: Scalar[]) => anyValue(to, mayPoison(given.at(-1)!) ? MAYBE_POISON : 0);
    return lanewise(type, onNumbers(to, exact, estimate));
  };
}

const ifAsked = (flag: Scalar) => flag !== 0n;

function withOverflow(name: string): Definition {
  return ({ operands }) => {
    const { type } = operands[0]!;
    const bits = widthOf(type);
    const wrapped = (numbers: bigint[]) => unbounded(name, numbers, bits) & ones(bits);
    const overflows = (numbers: bigint[]) =>
      truth(numberOf(name, wrapped(numbers), bits) !== unbounded(name, numbers, bits));
    const parts = [onNumbers(bits, wrapped, () => anyValue(bits)), onNumbers(1, overflows, () => anyValue(1))];
    const lanes = parts.map((part) => lanewise(type, part));
    return (run, given) => lanes.map((part) => part(run, given));
  };
}

export const integerIntrinsics: Record<string, Definition> = {
  abs: intrinsic(([a, leastIsPoison], bits) => {
    if (a === signBit(bits) && leastIsPoison) return poison;
    return a! >= signBit(bits) ? -a! : a!;
  }, ifAsked),
  ctpop: intrinsic(([a]) => BigInt(a!.toString(2).replaceAll('0', '').length)),
  ctlz: intrinsic(([a, zeroIsPoison], bits) => (!a && zeroIsPoison ? poison : BigInt(bits - bitLength(a!))), ifAsked),
  cttz: intrinsic(([a, zeroIsPoison], bits) => {
    if (a) return BigInt(bitLength(a & -a) - 1);
    return zeroIsPoison ? poison : BigInt(bits);
  }, ifAsked),
  bswap: intrinsic(([a], bits) => BigInt(`0b${digits(a!, bits).match(/.{8}/g)!.reverse().join('')}`)),
  bitreverse: intrinsic(([a], bits) => BigInt(`0b${[...digits(a!, bits)].reverse().join('')}`)),
  fshl: intrinsic(([a, b, by], bits) => (((a! << BigInt(bits)) | b!) << (by! % BigInt(bits))) >> BigInt(bits)),
  fshr: intrinsic(([a, b, by], bits) => ((a! << BigInt(bits)) | b!) >> (by! % BigInt(bits))),
  ...eachLanewise('smin smax umin umax', (name, { type }) => extremeLane(name, widthOf(type))),
  ...each('scmp ucmp', (name) =>
    intrinsic(([a, b], bits) => (a === b ? 0n : numberOf(name, a!, bits) < numberOf(name, b!, bits) ? -1n : 1n)),
  ),
  ...each('sadd.sat uadd.sat ssub.sat usub.sat', (name) =>
    intrinsic((numbers, bits) => clamped(name, unbounded(name, numbers, bits), bits)),
  ),
  ...each('sshl.sat ushl.sat', (name) =>
    intrinsic(
      (numbers, bits) => (numbers[1]! >= bits ? poison : clamped(name, unbounded(name, numbers, bits), bits)),
      () => true,
    ),
  ),
  ...each('sadd uadd ssub usub smul umul'.replace(/\w+/g, '$&.with.overflow'), withOverflow),
};
