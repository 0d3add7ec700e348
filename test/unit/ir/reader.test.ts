import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { floatFormats, floatLiteral } from '../../../server/ir/floats';
import { DataLayout } from '../../../server/ir/layout';
import { instructionsOf } from '../../../server/ir/model';
import { readModule } from '../../../server/ir/reader';

const sample = `; a comment with a } in it
target datalayout = "e-p:32:32-i64:64"
%pair = type { i8, i64 }
@text = private unnamed_addr constant [3 x i8] c"a\\0A\\00", align 1
@outside = external global %pair, align 8

define internal range(i32 0, 9) i32 @"odd name"(i32 noundef %x, ptr captures(none) align 4) #0 {
  %sum = add nuw nsw i32 %x, -1 ; why
    #dbg_value(i32 %sum, !1, !DIExpression(), !2)
  tail call i32 (ptr, ...) @printf(ptr nonnull @text, <2 x i8> splat (i8 1)) [ "tag"(i32 %x) ]
  switch i32 %sum, label %done [
    i32 1, label %done
  ]
done:
  %got = load i32, ptr getelementptr inbounds nuw (i8, ptr @outside, i32 4), align 4, !range !0
  %new = frobnicate i32 %got, [ 1, 2 ]
  ret i32 %got
}
declare i32 @printf(ptr, ...) nounwind
attributes #0 = { memory(argmem: read) "denormal-fp-math"="ieee,dynamic" }
!0 = !{i32 0, i32 9}
`;

describe('the reader of IR', () => {
  const module = readModule(sample);
  const odd = module.functions.get('@"odd name"');
  const [sum, call, choice, load, unknown, ret] = instructionsOf(odd);

  it('reads headers, globals and attribute groups', () => {
    expect(module.unread).toEqual([]);
    expect(odd).toMatchObject({ linkage: 'internal', line: 7, parameters: [{ name: '%x' }, { name: '%0' }] });
    expect(Object.fromEntries(odd.attributes)).toEqual({ memory: 'argmem: read', 'denormal-fp-math': 'ieee,dynamic' });
    expect(odd.resultAttributes.get('range')).toBe('i32 0, 9');
    expect([...module.globals.get('@text').initializer.bytes]).toEqual([97, 10, 0]);
    expect(module.globals.get('@outside')).toMatchObject({ align: 8, initializer: undefined });
    expect(module.functions.get('@printf')).toMatchObject({ variadic: true, defined: false });
    expect(new DataLayout(module.dataLayout).offsetsOf(module.typeOf('%pair'))).toEqual([0, 8, 16]);
  });

  it('keeps the place of each instruction and operand, and numbers what has no name', () => {
    expect(odd.blocks.map((block) => block.label)).toEqual(['%1', '%done']);
    expect(sum).toMatchObject({ line: 8, text: '%sum = add nuw nsw i32 %x, -1', flags: ['nuw', 'nsw'] });
    expect(sum.operands.map(({ start, end }) => sample.slice(start, end))).toEqual(['%x', '-1']);
    expect(call).toMatchObject({ result: '%2', type: { text: 'i32' }, call: { bundles: [{ tag: 'tag' }] } });
    expect(choice).toMatchObject({ line: 11, labels: ['%done', '%done'] });
    expect(load.operands[0].operation.flags).toEqual(['inbounds', 'nuw']);
    expect(module.metadata.get(load.metadata.get('range'))).toBe('!{i32 0, i32 9}');
  });

  it('marks an instruction that it does not know, and reads on', () => {
    expect(unknown).toMatchObject({ opcode: 'frobnicate', result: '%new', unread: true });
    expect(ret).toMatchObject({ opcode: 'ret', line: 17 });
  });

  it('reads damaged text without failing', () => {
    const offset = fc.nat(sample.length);
    const reads = fc.property(offset, offset, (from, to) => {
      const text = sample.slice(0, from) + sample.slice(to);
      const instructions = [...readModule(text).functions.values()].flatMap(instructionsOf);
      return instructions.every((it) => text.slice(it.start, it.end) === it.text);
    });
    fc.assert(reads, { seed: 1, numRuns: 500 });
  });
});

describe('float literals', () => {
  it.each([
    ['float', '1.500000e+00', 0x3fc00000n],
    ['float', '0x3FF8000000000000', 0x3fc00000n],
    ['float', '0x7FF4000000000000', 0x7fa00000n],
    ['float', 'f0x3FC00000', 0x3fc00000n],
    ['float', '-inf', 0xff800000n],
    ['float', '+qnan', 0x7fc00000n],
    ['float', '+snan(0x1)', 0x7f800001n],
    ['half', '0xH3C00', 0x3c00n],
    ['x86_fp80', '1.0', 0x3fff8000000000000000n],
    ['fp128', '0xL00000000000000003FFF000000000000', 0x3fffn << 112n],
  ])('%s %s', (type, text, bits) => expect(floatLiteral(text, floatFormats[type])).toBe(bits));

  it('rounds decimals as JavaScript does', () => {
    const { double, float } = floatFormats;
    const rounds = fc.property(fc.double({ noNaN: true, noDefaultInfinity: true, min: 0 }), (value) => {
      expect(double.toNumber(floatLiteral(value.toExponential(), double))).toBe(value);
      expect(float.toNumber(float.fromNumber(value))).toBe(Math.fround(value));
    });
    fc.assert(rounds, { seed: 1 });
  });
});
