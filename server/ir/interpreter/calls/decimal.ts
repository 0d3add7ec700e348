// Writes a float in decimal, exactly as printf does.
import type { Real } from '../../floats';

/** The magnitude times 10^`power`, rounded to the nearest whole number, and to the even one in a tie. */
function scaled({ mantissa, exponent }: Real, power: number): bigint {
  const factor = (twos: number, tens: number) => (10n ** BigInt(Math.max(0, tens))) << BigInt(Math.max(0, twos));
  const [top, bottom] = [mantissa * factor(exponent, power), factor(-exponent, -power)];
  const [whole, twiceRest] = [top / bottom, 2n * (top % bottom)];
  return twiceRest > bottom || (twiceRest === bottom && whole % 2n) ? whole + 1n : whole;
}

function withPoint(digits: bigint, decimals: number): string {
  const text = String(digits).padStart(decimals + 1, '0');
  return decimals ? `${text.slice(0, -decimals)}.${text.slice(-decimals)}` : text;
}

/** The power of ten of its first digit, once it is rounded to so many digits. */
function powerOf(real: Real, digits: number): number {
  if (real.mantissa === 0n) return 0;
  let power = Math.floor((real.mantissa.toString(2).length + real.exponent - 1) * Math.log10(2)) - 1;
  while (String(scaled(real, digits - 1 - power)).length > digits) power++;
  return power;
}

/** A finite value without its sign, for the conversion `e`, `f` or `g`. */
export function decimalText(real: Real, conversion: string, precision: number): string {
  if (conversion === 'f') return withPoint(scaled(real, precision), precision);
  const digits = conversion === 'e' ? precision + 1 : Math.max(1, precision);
  const power = powerOf(real, digits);
  const isPlain = conversion === 'g' && power >= -4 && power < digits;
  const text = withPoint(scaled(real, digits - 1 - power), digits - 1 - (isPlain ? power : 0));
  const suffix = isPlain ? '' : `e${power < 0 ? '-' : '+'}${String(Math.abs(power)).padStart(2, '0')}`;
  return (conversion === 'g' && text.includes('.') ? text.replace(/\.?0*$/, '') : text) + suffix;
}
