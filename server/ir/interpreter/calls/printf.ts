// Models C strings and the formatting of printf.
import { floatFormats } from '../../floats';
import type { Operand } from '../../model';
import { ones, signed } from '../machine/bits';
import { plainByte } from '../machine/bytes';
import { Pointer } from '../machine/objects';
import type { Run } from '../machine/run';
import { notModelled, unsure } from '../machine/stop';
import { poison } from '../machine/vague';
import type { Value } from '../machine/values';
import { decimalText } from './decimal';

function printable(run: Run, given: Value): bigint {
  const value = run.concrete(given);
  if (typeof value === 'bigint') return value;
  return unsure(`reads ${value === poison ? 'poison' : 'undef, or a value that is not fixed'}`);
}

/** A C string of at most `most` bytes, a character for each. */
export function stringAt(run: Run, pointer: Value, most = Infinity): string {
  let text = '';
  while (text.length < most) {
    const next = pointer instanceof Pointer ? pointer.movedTo(pointer.address + BigInt(text.length)) : pointer;
    const byte = printable(run, plainByte(run.memory.read(next, 1)[0]!));
    if (byte === 0n) break;
    run.spend(1);
    text += String.fromCharCode(Number(byte));
  }
  return text;
}

const conversion = /%([-+ 0#]*)(\d{0,3})(?:\.(\d{0,3}))?(hh|h|ll|l|L|z|j|t|)([^]?)/g;
const bases: Record<string, number | undefined> = { d: 10, i: 10, u: 10, o: 8, x: 16, X: 16 };

/** What `printf` prints. */
export function formatted(run: Run, values: Value[], operands: Operand[]): string {
  let next = 0;
  const format = stringAt(run, values[0]!);
  return format.replace(
    conversion,
    (whole, flags: string, width: string, places: string | undefined, size: string, kind: string) => {
      if (whole === '%%') return '%';
      const [value, type] = [values[++next], operands[next]?.type];
      if (value === undefined || !type) return unsure('has fewer arguments than its format');
      const precision = places === undefined ? undefined : Number(places);
      const pad = (text: string) => (flags.includes('-') ? text.padEnd(Number(width)) : text.padStart(Number(width)));
      const number = (negative: boolean, digits: string, mayPadWithZeros: boolean) => {
        const sign = negative ? '-' : /[diefg]/.test(kind) ? (/\+/.exec(flags) ?? / /.exec(flags) ?? [''])[0] : '';
        const zeros = mayPadWithZeros && flags.includes('0') && !flags.includes('-');
        return pad(sign + digits.padStart(zeros ? Number(width) - sign.length : 0, '0'));
      };

      if (kind === 's' && !size && type.kind === 'ptr') return pad(stringAt(run, value, precision));
      if (kind === 'c' && !size && type.kind === 'int')
        return pad(String.fromCharCode(Number(printable(run, value) & 255n)));
      if (bases[kind] && type.kind === 'int' && size !== 'L' && !flags.includes('#')) {
        const bits =
          size === 'hh' ? 8 : size === 'h' ? 16 : size === '' ? 32 : size === 'll' ? 64 : run.layout.pointer(0).bits;
        if (type.bits < Math.max(bits, 32)) unsure('prints an argument that is narrower than its format');
        const raw = printable(run, value) & ones(bits);
        const integer = /[di]/.test(kind) ? signed(raw, bits) : raw;
        const digits =
          integer === 0n && precision === 0 ? '' : (integer < 0n ? -integer : integer).toString(bases[kind]);
        return number(
          integer < 0n,
          (kind === 'X' ? digits.toUpperCase() : digits).padStart(precision ?? 0, '0'),
          precision === undefined,
        );
      }
      if (
        /[efg]/.test(kind) &&
        type.kind === 'float' &&
        (size === 'L') === (type.name !== 'double') &&
        !flags.includes('#')
      ) {
        const real = floatFormats[type.name].decode(printable(run, value));
        if (real.kind !== 'finite') return number(real.negative, real.kind.slice(0, 3), false);
        return number(real.negative, decimalText(real, kind, precision ?? 6), true);
      }
      return notModelled(/^[a-zA-Z]$/.test(kind) ? `printf's %${kind}` : "this format of printf's");
    },
  );
}
