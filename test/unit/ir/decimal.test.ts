import { execa } from 'execa';
import { expect, test } from 'vitest';
import { Random } from '../../../server/base/random';
import { floatFormats } from '../../../server/ir/floats';
import { decimalText } from '../../../server/ir/interpreter/calls/decimal';

test("floats are written as the C library's printf writes them", async () => {
  const random = new Random(7);
  const cases = Array.from({ length: 600 }, () => ({
    // Few bits give ties, and runs of nines that carry.
    mantissa: Math.floor(random.next() * 2 ** random.pick([0, 3, 10, 50])),
    exponent: Math.floor(random.next() * 80) - 55,
    conversion: random.pick(['e', 'f', 'g']),
    precision: random.pick([0, 1, 2, 6, 17]),
  }));
  const format = cases.map(({ precision, conversion }) => `%.${precision}${conversion}`).join(' ');
  const { stdout } = await execa('printf', [
    format,
    ...cases.map((it) => `0x${it.mantissa.toString(16)}p${it.exponent}`),
  ]);
  const { double } = floatFormats;
  const written = cases.map(({ mantissa, exponent, conversion, precision }) =>
    decimalText(double.decode(double.fromNumber(mantissa * 2 ** exponent)), conversion, precision),
  );
  expect(written).toEqual(stdout.split(' '));
});
