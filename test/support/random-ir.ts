import fc from 'fast-check';

// Random computations in LLVM IR. Each is the body of a function that returns an i64, and may be undefined.

const flagged = ['add', 'sub', 'mul', 'shl'].flatMap((it) => [it, `${it} nsw`, `${it} nuw`]);
const binary = [
  ...flagged,
  'and',
  'or',
  'or disjoint',
  'xor',
  'lshr',
  'ashr',
  'ashr exact',
  'udiv',
  'sdiv',
  'urem',
  'srem',
];
const binaryIntrinsics = ['smin', 'smax', 'umin', 'umax', 'sadd.sat', 'uadd.sat', 'ssub.sat', 'usub.sat'];
const predicates = ['eq', 'ne', 'ult', 'ule', 'ugt', 'uge', 'slt', 'sle', 'sgt', 'sge'];
const floatPredicates = ['oeq', 'one', 'olt', 'oge', 'ord', 'uno', 'ueq', 'une', 'ule', 'ugt'];

const number = fc.oneof(fc.bigInt(-9n, 70n), fc.bigInt(-(2n ** 127n), 2n ** 127n - 1n));
const pick = <T>(items: T[]) => fc.constantFrom(...items);

/** Steps from the operands `%a` and `%b` to `%r`, all of type `T`. `B` is `i1` in the same shape, and `S` a suffix. */
const integerSteps = fc.oneof(
  pick(binary).map((it) => `%r = ${it} T %a, %b`),
  pick(binary).map((it) => `%r = ${it} T %a, %b`),
  pick(binaryIntrinsics).map((it) => `%r = call T @llvm.${it}.S(T %a, T %b)`),
  pick(['ctlz', 'cttz', 'abs']).map((it) => `%r = call T @llvm.${it}.S(T %a, i1 false)`),
  pick(['ctpop', 'bitreverse']).map((it) => `%r = call T @llvm.${it}.S(T %a)`),
  pick(['fshl', 'fshr']).map((it) => `%r = call T @llvm.${it}.S(T %a, T %b, T %b)`),
  pick(predicates).map((it) => `%c = icmp ${it} T %a, %b\n%r = select B %c, T %a, T %b`),
  pick(['sadd', 'usub', 'umul', 'ssub']).map(
    (it) =>
      `%o = call {T, B} @llvm.${it}.with.overflow.S(T %a, T %b)\n%c = extractvalue {T, B} %o, 1\n%r = select B %c, T %a, T %b`,
  ),
);

const integers = fc
  .tuple(
    integerSteps,
    pick([3, 8, 16, 17, 32, 64, 128]),
    pick([1, 1, 2]),
    fc.array(number, { minLength: 4, maxLength: 4 }),
  )
  .map(([steps, bits, lanes, numbers]) => {
    const shaped = (scalar: string) => (lanes > 1 ? `<2 x ${scalar}>` : scalar);
    const [a, b, c, d] = numbers.map((it) => BigInt.asIntN(bits, it));
    const constant = (x: bigint, y: bigint) => (lanes > 1 ? `<i${bits} ${x}, i${bits} ${y}>` : x);
    const body = `%a = freeze T ${constant(a, c)}\n%b = freeze T ${constant(b, d)}\n${steps}`;
    const words = { T: shaped(`i${bits}`), B: shaped('i1'), S: `${lanes > 1 ? 'v2' : ''}i${bits}` };
    const scalar = lanes > 1 ? `%s = call i${bits} @llvm.vector.reduce.xor.S(T %r)` : '%s = or T %r, 0';
    return `${body}\n${scalar}\n${folded('%s', bits)}`.replace(/\b[TBS]\b/g, (word) => words[word]);
  });

/** Returns an integer of up to 128 bits as an i64 that depends on all of them. */
const folded = (name: string, bits: number) =>
  `%wide = sext i${bits} ${name} to i192\n%high = lshr i192 %wide, 61\n%both = add i192 %wide, %high\n%out = trunc i192 %both to i64\nret i64 %out`;

const floatSteps = fc.oneof(
  pick(['fadd', 'fsub', 'fmul', 'fdiv', 'frem']).map((it) => `%r = ${it} T %a, %b`),
  pick(['sqrt', 'floor', 'ceil', 'trunc', 'round', 'rint', 'fabs']).map((it) => `%r = call T @llvm.${it}.S(T %a)`),
  pick(['copysign', 'minnum', 'maxnum']).map((it) => `%r = call T @llvm.${it}.S(T %a, T %b)`),
  fc.constant('%r = call T @llvm.fma.S(T %a, T %b, T %b)'),
  pick(floatPredicates).map((it) => `%c = fcmp ${it} T %a, %b\n%r = select i1 %c, T %a, T %b`),
  pick(['fptosi', 'fptoui']).map((it) => `%i = ${it} T %a to i32\n%r = sitofp i32 %i to T`),
);
const double = fc.oneof(
  fc.double(),
  fc.float(),
  fc.integer({ min: -40, max: 40 }).map((it) => it / 4),
);
const floatTypes = { float: 32, double: 64, x86_fp80: 80 };

const floats = fc
  .tuple(floatSteps, pick(Object.entries(floatTypes)), double, double)
  .map(([steps, [type, bits], ...numbers]) => {
    const conversion = { float: 'fptrunc', double: 'bitcast', x86_fp80: 'fpext' }[type];
    const [a, b] = numbers.map((it) =>
      Buffer.from(new Float64Array([it]).buffer)
        .reverse()
        .toString('hex'),
    );
    const body = `%a = ${conversion} double 0x${a} to T\n%b = ${conversion} double 0x${b} to T\n${steps}\n%s = bitcast T %r to i${bits}`;
    return `${body}\n${folded('%s', bits)}`.replace(/\bT\b/g, type).replace(/\bS\b/g, `f${bits}`);
  });

/** Fills a struct in a loop, overwrites one field, moves some bytes, and reads it back at another type. */
const memory = fc.tuple(number, fc.nat(3), fc.nat(36), fc.nat(36), fc.nat(12), pick([8, 16, 32, 64])).map(
  ([value, field, from, to, size, bits]) => `entry:
%m = alloca { i8, [3 x { i16, i32 }], i64 }, align 8
br label %loop
loop:
%i = phi i64 [ 0, %entry ], [ %next, %loop ]
%at = getelementptr inbounds i8, ptr %m, i64 %i
%next = add nuw i64 %i, 1
%byte = trunc i64 %next to i8
store i8 %byte, ptr %at
%more = icmp ult i64 %next, 40
br i1 %more, label %loop, label %done
done:
%field = getelementptr { i8, [3 x { i16, i32 }], i64 }, ptr %m, i64 0, i32 1, i64 ${field}, i32 1
store i32 ${BigInt.asIntN(32, value)}, ptr %field, align 4
%from = getelementptr i8, ptr %m, i64 ${from}
%to = getelementptr i8, ptr %m, i64 ${to}
call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 ${size}, i1 false)
%s = load i${bits}, ptr %to, align 1
${folded('%s', bits)}`,
);

export const computation = fc.oneof(
  { arbitrary: integers, weight: 5 },
  { arbitrary: floats, weight: 4 },
  { arbitrary: memory, weight: 1 },
);

/** Prints the result of each on a line. */
export function programOf(bodies: string[]): string {
  const calls = bodies.map(
    (_, at) => `%v${at} = call i64 @f${at}()\ncall i32 (ptr, ...) @printf(ptr @format, i64 %v${at})`,
  );
  return `target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
@format = constant [6 x i8] c"%lld\\0A\\00"
declare i32 @printf(ptr, ...)
${bodies.map((body, at) => `define i64 @f${at}() {\n${body}\n}`).join('\n')}
define i32 @main() {\n${calls.join('\n')}\nret i32 0\n}\n`;
}
