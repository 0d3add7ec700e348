// The semantics of integer arithmetic, comparisons and casts.
import { bitLength } from '../../floats';
import { ones, signBit, signed, truth } from '../machine/bits';
import { undefinedBehaviour, unsure } from '../machine/stop';
import { anyValue, knownOf, MAYBE_POISON, NONZERO, openOf, poison, vague, type Bits } from '../machine/vague';
import { mayBePoison, traitsOf, type Scalar } from '../machine/values';
import { eachLanewise, onNumbers, widthOf, type LaneSemantics } from './lifting';

type Exact = (operands: bigint[]) => Scalar;

function exactOperation(opcode: string, bits: number, flags: string[]): Exact {
  const [mask, width] = [ones(bits), BigInt(bits)];
  const [nuw, nsw, exact, disjoint] = ['nuw', 'nsw', 'exact', 'disjoint'].map((flag) => flags.includes(flag));
  const s = (value: bigint) => signed(value, bits);
  const wrapping = (compute: (a: bigint, b: bigint) => bigint, a: bigint, b: bigint, signedB = nsw ? s(b) : b) => {
    const whole = compute(a, b);
    const result = whole & mask;
    return (nuw && whole !== result) || (nsw && compute(s(a), signedB) !== s(result)) ? poison : result;
  };
  const binary =
    (compute: (a: bigint, b: bigint) => Scalar): Exact =>
    (operands) =>
      compute(operands[0]!, operands[1]!);
  const wraps = (compute: (a: bigint, b: bigint) => bigint) => binary((a, b) => wrapping(compute, a, b));
  const shiftsRight = (extend: (a: bigint) => bigint) =>
    binary((a, b) => (b >= width || (exact && a & ones(Number(b))) ? poison : (extend(a) >> b) & mask));
  const operations: Record<string, () => Exact> = {
    add: () => wraps((a, b) => a + b),
    sub: () => wraps((a, b) => a - b),
    mul: () => wraps((a, b) => a * b),
    shl: () => binary((a, b) => (b >= width ? poison : wrapping((a, b) => a << b, a, b, b))),
    lshr: () => shiftsRight((a) => a),
    ashr: () => shiftsRight(s),
    and: () => binary((a, b) => a & b),
    or: () => binary((a, b) => (disjoint && a & b ? poison : a | b)),
    xor: () => binary((a, b) => a ^ b),
    udiv: () => binary((a, b) => (exact && a % b ? poison : a / b)),
    sdiv: () => binary((a, b) => (exact && s(a) % s(b) ? poison : (s(a) / s(b)) & mask)),
    urem: () => binary((a, b) => a % b),
    srem: () => binary((a, b) => (s(a) % s(b)) & mask),
  };
  return operations[opcode]!();
}

/** The bits that are known of a result, from those of its operands. */
function estimate(opcode: string, bits: number, flags: string[], [a, b]: [Bits, Bits]): Bits {
  const traits = flags.length > 0 ? MAYBE_POISON : 0;
  const [mostA, mostB] = [knownOf(a) | openOf(a), knownOf(b) | openOf(b)];
  const between = (least: bigint, most: bigint) => vague(least, most ^ least, traits);
  if (opcode === 'and') return between(knownOf(a) & knownOf(b), mostA & mostB);
  if (opcode === 'or')
    return vague(knownOf(a) | knownOf(b), (mostA | mostB) ^ (knownOf(a) | knownOf(b)), mostA & mostB ? traits : 0);
  if (opcode === 'xor') return vague(knownOf(a) ^ knownOf(b), openOf(a) | openOf(b));
  if (/sh/.test(opcode)) {
    if (typeof b !== 'bigint' || b >= bits) return anyValue(bits, mostB >= bits ? MAYBE_POISON : traits);
    const shift = (value: bigint) => exactOperation(opcode, bits, [])([value, b]) as bigint;
    return vague(shift(knownOf(a)), shift(openOf(a)), traits);
  }
  if (opcode === 'urem') return vague(0n, ones(bitLength(mostB)));
  if (/div|rem/.test(opcode)) return anyValue(bits, traits);
  // A sum or product is known below the lowest open bit.
  const open = openOf(a) | openOf(b);
  const low = exactOperation(opcode, bits, [])([knownOf(a), knownOf(b)]) as bigint;
  return vague(low, ones(bits) & -(open & -open), traits);
}

export function integerLane(opcode: string, bits: number, flags: string[] = []): LaneSemantics {
  const exact = exactOperation(opcode, bits, flags);
  const lane = onNumbers(bits, exact, (operands) => estimate(opcode, bits, flags, operands as [Bits, Bits]));
  if (!/div|rem/.test(opcode)) return lane;
  const mayBe = (value: Scalar, number: bigint) =>
    mayBePoison(value) || (number & ~openOf(value as Bits)) === knownOf(value as Bits);
  return (run, operands) => {
    const settled = run.coversAll ? operands : operands.map((it) => run.concrete(it));
    const [dividend, divisor] = settled as [Scalar, Scalar];
    if (divisor === poison || divisor === 0n) undefinedBehaviour(`divides by ${divisor}`, divisor === poison);
    if (mayBe(divisor, 0n)) unsure('divides by a value that may be 0');
    if (opcode[0] === 's' && mayBe(divisor, ones(bits)) && mayBe(dividend, signBit(bits))) {
      if (typeof divisor !== 'bigint' || typeof dividend === 'object') unsure('may overflow');
      undefinedBehaviour(`divides ${dividend === poison ? 'poison' : 'the least integer'} by -1`, dividend === poison);
    }
    return lane(run, settled);
  };
}

export function comparison(predicate: string, bits: number): (a: bigint, b: bigint) => boolean {
  // Flipping the sign bit turns the signed order into the unsigned one.
  const bias = predicate[0] === 's' ? signBit(bits) : 0n;
  const tests: Record<string, (a: bigint, b: bigint) => boolean> = {
    eq: (a, b) => a === b,
    ne: (a, b) => a !== b,
    lt: (a, b) => (a ^ bias) < (b ^ bias),
    le: (a, b) => (a ^ bias) <= (b ^ bias),
    gt: (a, b) => (a ^ bias) > (b ^ bias),
    ge: (a, b) => (a ^ bias) >= (b ^ bias),
  };
  return tests[predicate.slice(-2)]!;
}

export function compareLane(predicate: string, bits: number, sameSign = false): LaneSemantics {
  const holds = comparison(predicate, bits);
  const sign = signBit(bits);
  const extremes = (value: Bits) => {
    const first = predicate[0] === 's' ? openOf(value) & sign : 0n;
    const least = knownOf(value) | first || truth((traitsOf(value) & NONZERO) !== 0);
    return [least, knownOf(value) | (openOf(value) ^ first)] as const;
  };
  const estimate = ([a, b]: Bits[]): Bits => {
    if (sameSign) return anyValue(1, MAYBE_POISON);
    if (predicate === 'eq' || predicate === 'ne') {
      const differ = (knownOf(a!) ^ knownOf(b!)) & ~(openOf(a!) | openOf(b!)) || (b === 0n && traitsOf(a!) & NONZERO);
      return differ ? truth(predicate === 'ne') : anyValue(1);
    }
    const [[leastA, mostA], [leastB, mostB]] = [extremes(a!), extremes(b!)];
    return holds(leastA, mostB) === holds(mostA, leastB) ? truth(holds(leastA, mostB)) : anyValue(1);
  };
  return onNumbers(1, ([a, b]) => (sameSign && (a! ^ b!) & sign ? poison : truth(holds(a!, b!))), estimate);
}

export function resizeLane(opcode: string, from: number, to: number, flags: string[] = []): LaneSemantics {
  const resize = (value: bigint) => (opcode === 'sext' ? signed(value, from) : value) & ones(to);
  const [nuw, nsw, nneg] = ['nuw', 'nsw', 'nneg'].map((flag) => flags.includes(flag));
  const isLossy = (value: bigint) =>
    (nuw && value > ones(to)) || (nsw && signed(value, from) !== signed(value, to)) || (nneg && value >= signBit(from));
  return onNumbers(
    to,
    ([value]) => (isLossy(value!) ? poison : resize(value!)),
    ([value]) => vague(resize(knownOf(value!)), resize(openOf(value!)), flags.length > 0 ? MAYBE_POISON : 0),
  );
}

export const integerInstructions = {
  ...eachLanewise('add sub mul shl lshr ashr and or xor udiv sdiv urem srem', (opcode, { type, flags }) =>
    integerLane(opcode, widthOf(type), flags),
  ),
  ...eachLanewise('trunc zext sext', (opcode, { type, operands, flags }) =>
    resizeLane(opcode, widthOf(operands[0]!.type), widthOf(type), flags),
  ),
};
