// The semantics of floating-point instructions and intrinsics.
import type { FloatFormat, Real } from '../../floats';
import type { Operand, Operation } from '../../model';
import { ones, signBit, signed, truth } from '../machine/bits';
import { hasOldFreedom } from '../machine/rules';
import { notModelled } from '../machine/stop';
import { anyValue, casesOf, knownOf, NAN, openOf, poison, vague, type Bits } from '../machine/vague';
import { traitsOf, type Scalar } from '../machine/values';
import { arithmetic, formatOf, hasFlag, withFlags } from './float-rules';
import { clamped } from './integer-intrinsics';
import { eachLanewise, inheritedTraits, onNumbers, widthOf, type Context, type LaneSemantics } from './lifting';
import * as reals from './reals';

type Lane = (operation: Operation, context: Context) => LaneSemantics;

const formatIn = ({ operands }: Operation) =>
  formatOf(operands[0]!.type) ?? notModelled('arithmetic on a type that is no float');

/** An operation whose exact result is rounded once. */
function rounding(compute: (...operands: Real[]) => Real): Lane {
  return (operation, context) => {
    const [from, to] = [formatIn(operation), formatOf(operation.type)!];
    return arithmetic(operation, context, (operands) => [to.encode(compute(...operands.map((it) => from.decode(it))))]);
  };
}

/** `minnum`, `maximum`, `minimumnum` and so on. */
function extreme(name: string): Lane {
  return (operation, context) => {
    const format = formatIn(operation);
    const [isMin, spreadsNan, isLoose] = [name.startsWith('min'), name.endsWith('imum'), name.length === 6];
    return arithmetic(operation, context, (operands, run) => {
      const [a, b] = operands as [bigint, bigint];
      const order = reals.compare(format.decode(a), format.decode(b));
      if (Number.isNaN(order)) {
        const [notNumber, other] = format.isNan(a) ? [a, b] : [b, a];
        // Releases differ on whether `minnum` may give a NaN for a signalling one.
        const mayBeNan = isLoose && run.coversAll && !(notNumber & format.quietBit);
        return spreadsNan ? [notNumber] : mayBeNan ? [other, notNumber] : [other];
      }
      if (order !== 0) return [order < 0 === isMin ? a : b];
      // The LangRef of LLVM 21 and 22 orders the zeros for `minnum`, which their passes do not yet keep to.
      const ignoresSign = hasFlag(operation, 'nsz') || (isLoose && hasOldFreedom(run, 20, 23));
      return ignoresSign ? [a, b] : [isMin ? a | b : a & b];
    });
  };
}

/** `fneg`, `fabs` and `copysign` change only the sign, even of a NaN. `signOf` gives its known and open bit. */
function signing(signOf: (operands: Bits[]) => [bigint, bigint]): Lane {
  return (operation) => {
    const { signBit, magnitude } = formatIn(operation);
    return withFlags(operation, (run, given) => {
      if (given.includes(poison)) return poison;
      const operands = given.map((it) => run.concrete(it as Bits));
      const [value, [known, open]] = [operands[0]!, signOf(operands)];
      const traits = inheritedTraits(operands) | (traitsOf(value) & NAN);
      return vague(magnitude(knownOf(value)) | (known & signBit), magnitude(openOf(value)) | (open & signBit), traits);
    });
  };
}

/** Its bit in the mask of `llvm.is.fpclass`. */
function classOf(value: bigint, format: FloatFormat): number {
  if (format.isNan(value)) return value & format.quietBit ? 2 : 1;
  const rank = format.isZero(value) ? 0 : format.isDenormal(value) ? 1 : format.isInfinite(value) ? 3 : 2;
  return value & format.signBit ? 32 >> rank : 64 << rank;
}

export function classesOf(value: Bits, format: FloatFormat): number {
  if (traitsOf(value) & NAN) return knownOf(value) & format.quietBit ? 2 : 3;
  return casesOf(value, 2)?.reduce((classes, it) => classes | classOf(it, format), 0) ?? 1023;
}

const toInt =
  (name: string): Lane =>
  (operation, context) => {
    const [format, bits, sign] = [formatIn(operation), widthOf(operation.type), name[4]!];
    return arithmetic(operation, context, ([operand]): Scalar[] => {
      const real = format.decode(operand!);
      const beyond = real.kind === 'nan' ? 0n : (real.negative ? -2n : 2n) << BigInt(bits);
      const whole = real.kind === 'finite' ? reals.toInteger(real) : beyond;
      const result = clamped(sign, whole, bits);
      const fits = real.kind === 'finite' && (sign === 's' ? signed(result, bits) : result) === whole;
      return [fits || name.endsWith('.sat') ? result : poison];
    });
  };

/** `lrint`, `llround` and so on. */
const toNearestInt =
  (name: string): Lane =>
  (operation, context) => {
    const [format, bits] = [formatIn(operation), widthOf(operation.type)];
    return arithmetic(operation, context, ([operand]) => {
      const real = reals.toIntegral(format.decode(operand!), name.replace(/^l+/, ''));
      const whole = real.kind === 'finite' ? reals.toInteger(real) : undefined;
      const fits = whole !== undefined && signed(whole & ones(bits), bits) === whole;
      return [fits ? whole & ones(bits) : notModelled(`llvm.${name} of a value that does not fit`)];
    });
  };

const fromInt =
  (name: string): Lane =>
  (operation, context) => {
    const [format, bits] = [formatOf(operation.type)!, widthOf(operation.operands[0]!.type)];
    return arithmetic(operation, context, ([value]) => {
      if (operation.flags.includes('nneg') && value! >= signBit(bits)) return [poison];
      return [format.encode(reals.fromInteger(name[0] === 's' ? signed(value!, bits) : value!))];
    });
  };

const fcmp: Lane = (operation, context) => {
  const [format, predicate] = [formatIn(operation), operation.predicate!];
  const holds = (order: number) => {
    if (predicate === 'true' || predicate === 'false') return predicate === 'true';
    if (Number.isNaN(order)) return predicate[0] === 'u';
    return (order < 0 ? /lt|le|ne|rd/ : order > 0 ? /gt|ge|ne|rd/ : /eq|le|ge|rd/).test(predicate.slice(1));
  };
  const [below, equal, above, unordered] = [-1, 0, 1, NaN].map((order) => [truth(holds(order))]);
  return arithmetic(operation, context, ([a, b]) => {
    const order = reals.compare(format.decode(a!), format.decode(b!));
    return (order < 0 ? below : order > 0 ? above : order === 0 ? equal : unordered)!;
  });
};

const named = (names: string, lane: (name: string) => Lane) =>
  names.split(' ').map((name) => [name, lane(name)] as const);

/** Instructions and intrinsics alike, for one lane. */
const floatLanes: Record<string, Lane> = {
  fadd: rounding(reals.add),
  fsub: rounding((a, b) => reals.add(a, reals.negated(b))),
  fmul: rounding(reals.multiply),
  fdiv: rounding(reals.divide),
  frem: rounding(reals.remainder),
  sqrt: rounding(reals.squareRoot),
  fma: rounding((a, b, c) => reals.add(reals.multiply(a, b), c)),
  fmuladd(operation, context) {
    const format = formatIn(operation);
    return arithmetic(operation, context, (operands) => {
      const [a, b, c] = operands.map((it) => format.decode(it)) as [Real, Real, Real];
      const products = [reals.multiply(a, b), format.decode(format.encode(reals.multiply(a, b)))];
      return [...new Set(products.map((product) => format.encode(reals.add(product, c))))];
    });
  },
  ldexp(operation, context) {
    const [format, bits] = [formatIn(operation), widthOf(operation.operands[1]!.type)];
    return arithmetic(operation, context, ([value, power]) => {
      const real = format.decode(value!);
      const exponent = real.exponent + Math.max(-1e5, Math.min(1e5, Number(signed(power!, bits))));
      return [format.encode({ ...real, exponent })];
    });
  },
  fcmp,
  fneg: signing(([a]) => [~knownOf(a!), openOf(a!)]),
  fabs: signing(() => [0n, 0n]),
  copysign: signing(([, b]) => [knownOf(b!), openOf(b!)]),
  'is.fpclass'(operation) {
    const format = formatIn(operation);
    const test = ([value, mask]: Bits[]) => {
      const [classes, wanted] = [classesOf(value!, format), Number(knownOf(mask!) & ones(10))];
      return classes & wanted && classes & ~wanted ? anyValue(1) : truth((classes & wanted) !== 0);
    };
    return onNumbers(1, test, test);
  },
  ...Object.fromEntries([
    ...named('fptrunc fpext canonicalize', () => rounding((a) => (a.kind === 'nan' ? reals.nan : a))),
    ...named('floor ceil trunc round roundeven rint nearbyint', (name) => rounding((a) => reals.toIntegral(a, name))),
    ...named('minnum maxnum minimum maximum minimumnum maximumnum', extreme),
    ...named('fptosi fptoui fptosi.sat fptoui.sat', toInt),
    ...named('lrint llrint lround llround', toNearestInt),
    ...named('sitofp uitofp', fromInt),
  ]),
};

/** `fadd`, `fmin`, `fmaximum` and the like, as `atomicrmw` and the reductions name them, on two values like `operand`. */
export function floatCombiner(name: string, operation: Operation, operand: Operand, context: Context): LaneSemantics {
  const lane = floatLanes[name.replace(/^f(min|max)$/, '$1num').replace(/^f(?=min|max)/, '')]!;
  return lane({ ...operation, operands: [operand, operand] }, context);
}

const laneOf = (name: string, operation: Operation, context: Context) => floatLanes[name]!(operation, context);
const opcodes = 'fadd fsub fmul fdiv frem fneg fcmp fptrunc fpext fptosi fptoui sitofp uitofp';
const intrinsics = Object.keys(floatLanes).filter((name) => !opcodes.split(' ').includes(name));
export const floatInstructions = eachLanewise(opcodes, laneOf);
export const floatIntrinsics = eachLanewise(intrinsics.join(' '), laneOf);
