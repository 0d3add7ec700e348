// Exact arithmetic on floating-point values.
import { bitLength, finite, infinite, ratio, type Real } from '../../floats';

// IEEE 754 arithmetic before rounding. Each result is exact, or close enough to round as the exact one does.

export const nan: Real = { kind: 'nan', negative: false, mantissa: 0n, exponent: 0 };
/** More than any format has. */
const precision = 116;

const isZero = (a: Real) => a.kind === 'finite' && a.mantissa === 0n;
const anyNan = (a: Real, b: Real) => a.kind === 'nan' || b.kind === 'nan';
const scaledTo = (a: Real, exponent: number) =>
  (a.negative ? -a.mantissa : a.mantissa) << BigInt(a.exponent - exponent);

export const negated = (a: Real): Real => ({ ...a, negative: !a.negative });
export const fromInteger = (value: bigint, exponent = 0) => finite(value < 0n, value < 0n ? -value : value, exponent);

export function add(a: Real, b: Real): Real {
  if (anyNan(a, b)) return nan;
  if (a.kind === 'infinite') return b.kind === 'infinite' && a.negative !== b.negative ? nan : a;
  if (b.kind === 'infinite') return b;
  if (isZero(a)) return isZero(b) ? finite(a.negative && b.negative, 0n) : b;
  if (isZero(b)) return a;
  const exponent = Math.min(a.exponent, b.exponent);
  return fromInteger(scaledTo(a, exponent) + scaledTo(b, exponent), exponent);
}

export function multiply(a: Real, b: Real): Real {
  const negative = a.negative !== b.negative;
  if (anyNan(a, b)) return nan;
  if (a.kind === 'infinite' || b.kind === 'infinite') return isZero(a) || isZero(b) ? nan : infinite(negative);
  return finite(negative, a.mantissa * b.mantissa, a.exponent + b.exponent);
}

export function divide(a: Real, b: Real): Real {
  const negative = a.negative !== b.negative;
  if (anyNan(a, b) || (isZero(a) && isZero(b)) || (a.kind === 'infinite' && b.kind === 'infinite')) return nan;
  if (a.kind === 'infinite' || isZero(b)) return infinite(negative);
  if (b.kind === 'infinite') return finite(negative, 0n);
  return ratio(negative, a.mantissa, b.mantissa, a.exponent - b.exponent, precision);
}

export function remainder(a: Real, b: Real): Real {
  if (anyNan(a, b) || a.kind === 'infinite' || isZero(b)) return nan;
  if (b.kind === 'infinite') return a;
  const exponent = Math.min(a.exponent, b.exponent);
  return { ...fromInteger(scaledTo(a, exponent) % scaledTo(b, exponent), exponent), negative: a.negative };
}

export function squareRoot(a: Real): Real {
  if (isZero(a)) return a;
  if (a.kind === 'nan' || a.negative) return nan;
  if (a.kind === 'infinite') return a;
  const shift = 2 * precision + (a.exponent & 1);
  const square = a.mantissa << BigInt(shift);
  let root = 1n << BigInt((bitLength(square) + 1) >> 1);
  for (let next = (root + square / root) >> 1n; next < root; next = (root + square / root) >> 1n) root = next;
  return finite(false, (root << 1n) | (root * root === square ? 0n : 1n), (a.exponent - shift) / 2 - 1);
}

/** Below, at or above 0, or NaN if they are unordered. */
export function compare(a: Real, b: Real): number {
  if (anyNan(a, b)) return NaN;
  const difference = add(a, negated(b));
  return difference.kind === 'nan' || isZero(difference) ? 0 : difference.negative ? -1 : 1;
}

/** `mode` is the name of the C function. */
export function toIntegral(a: Real, mode: string): Real {
  if (a.kind !== 'finite' || a.exponent >= 0) return a;
  const shift = BigInt(-a.exponent);
  const whole = a.mantissa >> shift;
  const [rest, half] = [a.mantissa - (whole << shift), 1n << (shift - 1n)];
  let goesUp = rest > half || (rest === half && (mode === 'round' || (whole & 1n) === 1n));
  if (mode === 'trunc') goesUp = false;
  if (mode === 'floor' || mode === 'ceil') goesUp = rest > 0n && a.negative === (mode === 'floor');
  return finite(a.negative, goesUp ? whole + 1n : whole);
}

/** Of a finite value, towards zero. */
export const toInteger = (a: Real) => scaledTo(toIntegral(a, 'trunc'), 0);
