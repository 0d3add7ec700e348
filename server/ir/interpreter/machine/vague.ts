// Values that are not one fixed number: poison, undef, and integers with unknown bits.
import { ones } from './bits';

export const poison = 'poison' as const;

/** Each use may see another value. Without this trait, the value is arbitrary but fixed, as after `freeze`. */
export const UNDEF = 1;
export const MAYBE_POISON = 2;
/** Whatever its open bits are, it is a NaN. */
export const NAN = 4;
export const NONZERO = 8;

/** Any value that has the `known` bits outside the `open` ones. It may stand for more values than can occur. */
export class Vague {
  constructor(
    readonly known: bigint,
    readonly open: bigint,
    readonly traits: number,
  ) {}
}

export type Bits = bigint | Vague;

export const anyValue = (bits: number, traits = 0) => new Vague(0n, ones(bits), traits);
export const knownOf = (value: Bits) => (typeof value === 'bigint' ? value : value.known);
export const openOf = (value: Bits) => (typeof value === 'bigint' ? 0n : value.open);

export function vague(known: bigint, open: bigint, traits = 0): Bits {
  return open === 0n && !(traits & MAYBE_POISON) ? known : new Vague(known & ~open, open, traits);
}

/** Every value that it stands for, if at most `most` bits are open. */
export function casesOf(value: Bits, most: number): bigint[] | undefined {
  let cases = [knownOf(value)];
  for (let open = openOf(value); open > 0n; open &= open - 1n) {
    if (cases.length >= 2 ** most) return undefined;
    cases = cases.flatMap((known) => [known, known | (open & -open)]);
  }
  return cases;
}
