// Says how the values of a run contradict a claim.
import { range } from 'lodash-es';
import { counted } from '../../../base/text/phrases';
import { floatFormats } from '../../floats';
import type { Type } from '../../model';
import { show } from '../explain/show';
import { signed } from '../machine/bits';
import { objectOf, Pointer } from '../machine/objects';
import { poison } from '../machine/vague';
import type { Scalar, Value } from '../machine/values';
import { applied, evaluate } from './expressions';
import { Claim } from './types';

/** One of a claim's values, or a lane of it. */
export interface Seen {
  name: string;
  type: Type;
  value: Value;
}

/** Completes "the analysis said that …". `true` where the claim holds, and undefined where these values cannot tell. */
export type Outcome = string | true | undefined;

const numberOf = ({ value }: Seen) =>
  typeof value === 'bigint' ? value : value instanceof Pointer ? value.address : undefined;
const is = (seen: Seen) => `${seen.name} is ${show(seen.value, seen.type).value}`;
const areBoth = (a: Seen, b: Seen) => `${is(a)} and ${is(b)}`;

/** Of a claim that is about each lane on its own. A value that is undef, or not fixed, decides nothing. */
export function contradiction(claim: Claim, all: Seen[]): Outcome {
  const { type } = all[0]!;
  if (all.some((it) => it.type.kind === 'struct' || it.type.kind === 'array')) return undefined;
  if (type.kind !== 'vector') return all.some(({ value }) => Array.isArray(value)) ? undefined : ofScalars(claim, all);
  if (all.some((it) => it.type.kind !== 'vector' || it.type.length !== type.length)) return undefined;
  const outcomes = range(type.length)
    .filter((lane) => !claim.lanes || (BigInt(claim.lanes) >> BigInt(lane)) & 1n)
    .map((lane) =>
      ofScalars(
        claim,
        all.map((it) => ({
          name: `lane ${lane} of ${it.name}`,
          type: (it.type as typeof type).element,
          value: (it.value as Scalar[])[lane]!,
        })),
      ),
    );
  return outcomes.find((it) => typeof it === 'string') ?? outcomes.find(Boolean);
}

function ofScalars(claim: Claim, all: Seen[]): Outcome {
  const [a, b, c, d] = all as [Seen, Seen, Seen, Seen];
  const [x, y, z, w] = all.map(numberOf);
  const bits = 'bits' in a.type ? a.type.bits : 64;
  if (claim.kind === 'not poison') return a.value !== poison || `${a.name} is never poison, but it is`;
  if (claim.kind === 'implied poison' || (claim.kind === 'inverted conditions' && a.value === poison)) {
    if (a.value !== poison || y === undefined) return b.value === poison || undefined;
    return `${b.name} is poison whenever ${a.name} is, but ${areBoth(a, b)}`;
  }
  if (x === undefined) return undefined;
  switch (claim.kind) {
    case 'known bits': {
      const wrong = (x & BigInt(claim.zeros)) | (~x & BigInt(claim.ones));
      const bit = wrong.toString(2).length - 1;
      return !wrong || `bit ${bit} of ${a.name} is ${(x >> BigInt(bit)) & 1n ? 'zero' : 'one'}, but ${is(a)}`;
    }
    case 'sign bits':
      return (
        signed(x, bits) === signed(x, bits - claim.count + 1) || `${a.name} has ${claim.count} sign bits, but ${is(a)}`
      );
    case 'non-zero':
      return x !== 0n || `${a.name} is not zero, but it is`;
    case 'powers of two':
      return (x ? !(x & (x - 1n)) : claim.orZero) || `${a.name} is a power of two, but ${is(a)}`;
    case 'ranges':
    case 'SCEV ranges': {
      const [lower, upper] = [BigInt(claim.lower), BigInt(claim.upper)];
      const isInside = BigInt.asUintN(bits, x - lower) < BigInt.asUintN(bits, upper - lower);
      return isInside || `${a.name} lies in [${signed(lower, bits)}, ${signed(upper, bits)}), but ${is(a)}`;
    }
    case 'floating-point classes': {
      const [name, mask] = classOf(x, a.type as Type & { kind: 'float' });
      return !!(claim.classes & mask) || `${a.name} is never ${name}, but ${is(a)}`;
    }
    case 'substitutions':
      if (z === undefined || z !== w) return undefined;
      return (
        isReplaceable(a, b, false) ?? `${a.name} is ${b.name} where ${c.name} is ${d.name}, but then ${areBoth(a, b)}`
      );
    case 'simplified values':
      return isReplaceable(a, b, true) ?? `${b.name} can replace ${a.name}, but ${areBoth(a, b)}`;
  }
  if (y === undefined) return undefined;
  switch (claim.kind) {
    case 'unequal values':
      return x !== y || `${a.name} and ${b.name} differ, but ${areBoth(a, b)}`;
    case 'inverted conditions':
      return x !== y || `${a.name} is the inverse of ${b.name}, but ${areBoth(a, b)}`;
    case 'implied conditions':
      if (x !== BigInt(claim.given)) return undefined;
      return (
        y === BigInt(claim.implied) ||
        `${b.name} is ${claim.implied} where ${a.name} is ${claim.given}, but ${areBoth(a, b)}`
      );
    case 'select patterns':
      if (z === undefined) return undefined;
      return (
        x === applied(claim.operation, y, z, bits) ||
        `${a.name} is ${claim.operation}(${b.name}, ${c.name}), but ${is(a)}, ${areBoth(b, c)}`
      );
    case 'pointer distances': {
      if (!objectOf(a.value) || objectOf(a.value) !== objectOf(b.value)) return undefined;
      const distance = (y - x) / BigInt(claim.size);
      return (
        distance === BigInt(claim.distance) ||
        `${b.name} is ${claim.distance} elements after ${a.name}, but it is ${distance}`
      );
    }
    case 'alias results':
      return aliasing(claim, a, b);
  }
  return undefined;
}

/** Undefined where it is not. Which NaN comes out is left open. */
function isReplaceable(old: Seen, next: Seen, keepsProvenance: boolean): true | undefined {
  if (next.value === poison) return undefined;
  const [x, y] = [numberOf(old)!, numberOf(next)];
  if (y === undefined) return true;
  if (old.type.kind === 'float' && floatFormats[old.type.name].isNan(x) && floatFormats[old.type.name].isNan(y))
    return true;
  const [mine, theirs] = [objectOf(old.value), objectOf(next.value)];
  return (x === y && (!keepsProvenance || !mine || !theirs || mine === theirs)) || undefined;
}

/** Accesses that would be undefined, or that a `noalias` parameter governs, may be called anything. */
function aliasing({ sizes, mustAlias }: Claim & { kind: 'alias results' }, a: Seen, b: Seen): Outcome {
  const [p, q] = [a.value, b.value] as [Pointer, Pointer];
  const object = objectOf(p);
  if (!object || !objectOf(q) || p.via.length + q.via.length > 0) return undefined;
  const isInside = ({ address }: Pointer, size: number) =>
    object.offsetOf(address) >= object.from && object.offsetOf(address) + size <= object.to;
  if (objectOf(q) !== object) return !mustAlias || undefined;
  if (!isInside(p, sizes[0]) || !isInside(q, sizes[1]) || sizes.includes(0)) return undefined;
  if (mustAlias) return p.address === q.address || `${a.name} and ${b.name} must alias, but ${areBoth(a, b)}`;
  const isApart = p.address + BigInt(sizes[0]) <= q.address || q.address + BigInt(sizes[1]) <= p.address;
  return isApart || `${sizes[0]} bytes at ${a.name} do not alias ${sizes[1]} at ${b.name}, but ${areBoth(a, b)}`;
}

function classOf(bits: bigint, { name }: Type & { kind: 'float' }): [name: string, mask: number] {
  const format = floatFormats[name];
  // A NaN may be quieted, or not, by any operation.
  if (format.isNan(bits)) return ['a NaN', 3];
  const isNegative = !!(bits & format.signBit);
  const size = format.isInfinite(bits)
    ? 3
    : format.magnitude(bits) === 0n
      ? 0
      : format.magnitude(bits) < 2n * format.quietBit
        ? 1
        : 2;
  const kind = ['zero', 'subnormal', 'normal number', 'infinity'][size];
  return [`a ${isNegative ? 'negative' : 'positive'} ${kind}`, 1 << (isNegative ? 5 - size : 6 + size)];
}

/** Of a loop that was entered with these values, and whose header then ran so often. */
export function countContradiction(
  { counts, loop }: Claim & { kind: 'trip counts' },
  all: Seen[],
  runs: number,
): Outcome {
  const numbers = all.map(numberOf);
  if (runs === 0 || numbers.includes(undefined)) return undefined;
  for (const { tree, text, isExact } of counts) {
    const [said, taken] = [evaluate(tree, numbers as bigint[]), BigInt(runs - 1)];
    // Where another exit comes first, this one's count need not be defined.
    if (said === undefined ? !isExact : isExact ? said === taken : said >= taken) continue;
    const value = said === undefined ? 'that divides by zero' : `that is ${said}`;
    const told = `the backedge of ${loop} is taken ${isExact ? '' : 'at most '}${text} times`;
    return `${told}, but ${tree[0] === 'constant' ? '' : `${value}, and `}it is taken ${counted(runs - 1, 'time')}`;
  }
  return true;
}
