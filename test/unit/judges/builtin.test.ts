import { describe, expect, it } from 'vitest';
import { findCounterexample, interpret, sentenceOf, textOf } from '../../../server/ir/interpreter';

const surroundings = `
@g = global i32 0
declare void @effect(i32)
declare void @look(ptr)
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
declare ptr @malloc(i64)
declare void @free(ptr)
declare double @sin(double)
@number = constant [4 x i8] c"%d\\0A\\00"
@seven = constant [2 x i8] c"7\\00"
!0 = !{!1, !1, i64 0, i64 1}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
`;
const moduleOf = (header: string, body: string) =>
  `define ${header} {\n${body.replaceAll('; ', '\n')}\n}\n${surroundings}`;
const judge = (header: string, before: string, after: string, options = {}) =>
  findCounterexample(moduleOf(header, before), moduleOf(header, after), { budget: 8000, ...options });

const [int, float, memory] = ['i32 @f(i32 %x, i32 %y)', 'float @f(float %x)', 'i32 @f(ptr %p, ptr %q)'];
const loop = (test: string) =>
  `e: br label %l; l: %i = phi i32 [0, %e], [%n, %l]; %n = add i32 %i, 1; %c = icmp ${test} i32 %n, %x; br i1 %c, label %l, label %d; d: ret i32 %n`;

// Each "after" is right for its "before", and the other way round is wrong as the last column says.
describe.each([
  ['a flag', int, '%r = add nsw i32 %x, %y; ret i32 %r', '%r = add i32 %x, %y; ret i32 %r', /returns poison/],
  ['freeze', int, 'ret i32 %x', '%r = freeze i32 %x; ret i32 %r', /poison instead of any value when %x = poison/],
  ['undef', int, 'ret i32 poison', 'ret i32 undef', /returns poison instead of undef/],
  ['a choice of undef', int, '%r = or i32 undef, 1; ret i32 %r', 'ret i32 7', /instead of 7/],
  ['a division', int, '%d = udiv i32 1, %y; ret i32 %x', 'ret i32 %x', /`%d = udiv i32 1, %y` divides by 0/],
  [
    'one value in 2^32',
    int,
    '%a = add i32 %x, 77777; %c = icmp eq i32 %a, -123456; %r = select i1 %c, i32 poison, i32 0; ret i32 %r',
    'ret i32 0',
    /%x = -201233/,
  ],
  [
    'nsz',
    float,
    '%r = fadd nsz float %x, 0.0; ret float %r',
    '%r = fadd float %x, 0.0; ret float %r',
    /returns -0.0 instead of 0.0/,
  ],
  ["a NaN's bits", float, '%r = fmul float %x, 1.0; ret float %r', 'ret float %x', /nan/],
  [
    'bounds',
    memory,
    '%v = load i64, ptr %p, align 1; %r = load i32, ptr %p, align 1; ret i32 %r',
    '%r = load i32, ptr %p, align 1; ret i32 %r',
    /reads outside object1/,
  ],
  [
    'inbounds',
    'ptr @f(ptr %p)',
    '%r = getelementptr inbounds i8, ptr %p, i64 1; ret ptr %r',
    '%r = getelementptr i8, ptr %p, i64 1; ret ptr %r',
    /returns poison/,
  ],
  [
    'uninitialised memory',
    int,
    '%a = alloca i32; %r = load i32, ptr %a; ret i32 %r',
    'ret i32 3',
    /returns undef instead of 3/,
  ],
  [
    'a call that may not return',
    int,
    '%r = udiv i32 1, %y; call void @effect(i32 0); ret i32 %r',
    'call void @effect(i32 0); %r = udiv i32 1, %y; ret i32 %r',
    /divides by/,
  ],
  ['an endless loop', int, 'br label %l; l: br label %l', 'ret i32 0', /loops forever/],
])('%s', (_, header, before, after, problem) => {
  it('raises no alarm one way', () => expect(judge(header, before, after).result).not.toBe('wrong'));
  it('is wrong the other way', () => expect(sentenceOf(judge(header, after, before).explain().run)).toMatch(problem));
});

it.each([
  [
    'aliasing',
    memory,
    'store i32 1, ptr %p; store i32 2, ptr %q; %r = load i32, ptr %p; ret i32 %r',
    'store i32 1, ptr %p; store i32 2, ptr %q; ret i32 1',
    /returns 1 instead of 2/,
  ],
  ['a lost store', memory, 'store i32 5, ptr @g; ret i32 0', 'ret i32 0', /in byte 0 of @g/],
  [
    'a store after the call that sees it',
    memory,
    'store i8 5, ptr %p; call void @look(ptr %p); ret i32 0',
    'call void @look(ptr %p); store i8 5, ptr %p; ret i32 0',
    /when it calls @look/,
  ],
  [
    'what an unknown function writes',
    memory,
    'store i32 5, ptr @g; call void @effect(i32 0); %r = load i32, ptr @g; ret i32 %r',
    'store i32 5, ptr @g; call void @effect(i32 0); ret i32 5',
    /(when|,) unknown functions write to memory(,|$)/,
  ],
  [
    "what an unknown function writes to the caller's memory",
    memory,
    'store i32 5, ptr %p; call void @look(ptr @seven); %r = load i32, ptr %p; ret i32 %r',
    'store i32 5, ptr %p; call void @look(ptr @seven); ret i32 5',
    /returns 5 instead of 1 .*unknown functions write to memory/,
  ],
  [
    'a denormal that the caller may flush',
    'i1 @f() "denormal-fp-math"="ieee,dynamic"',
    '%r = fcmp oeq double 0x1, 0.0; ret i1 %r',
    'ret i1 false',
    /when the denormal mode of operands is (preserve-sign|positive-zero)$/,
  ],
  ['a lost call', int, 'call void @effect(i32 %x); ret i32 0', 'ret i32 0', /does not call @effect/],
  ['a trip count', int, loop('slt'), loop('sle'), /returns 2 instead of 1 when %x = 1/],
  [
    'provenance',
    'ptr @f(ptr %p, ptr %q)',
    '%c = icmp eq ptr %p, %q; %r = select i1 %c, ptr %p, ptr %q; ret ptr %r',
    'ret ptr %q',
    /returns (&object|poison)/,
  ],
])('finds %s', (_, header, before, after, problem) => {
  expect(sentenceOf(judge(header, before, after).explain().run)).toMatch(problem);
});

it.each([
  [
    'noalias',
    'i32 @f(ptr noalias %p, ptr %q)',
    'store i32 1, ptr %p; store i32 2, ptr %q; %r = load i32, ptr %p; ret i32 %r',
    'store i32 1, ptr %p; store i32 2, ptr %q; ret i32 1',
  ],
  ...['noalias', 'byval(i32)'].map((attribute) => [
    `a load of ${attribute} memory that is forwarded past a call`,
    `i32 @f(ptr ${attribute} %p)`,
    'store i32 5, ptr %p; call void @effect(i32 0); %r = load i32, ptr %p; ret i32 %r',
    'store i32 5, ptr %p; call void @effect(i32 0); ret i32 5',
  ]),
  [
    'a load of immutable memory that is forwarded past a call',
    memory,
    '%a = load i32, ptr %p, !tbaa !0; call void @effect(i32 0); %b = load i32, ptr %p, !tbaa !0; ret i32 %b',
    '%a = load i32, ptr %p, !tbaa !0; call void @effect(i32 0); ret i32 %a',
  ],
  [
    'a pure call',
    int,
    '%a = call i32 @pure(i32 %x); %b = call i32 @pure(i32 %x); %r = sub i32 %a, %b; ret i32 %r',
    'ret i32 0',
  ],
  [
    'puts for printf',
    int,
    'call i32 (ptr, ...) @printf(ptr @number, i32 7); ret i32 0',
    'call i32 @puts(ptr @seven); ret i32 0',
  ],
  [
    'the address of a local',
    'i64 @f()',
    '%a = alloca i8; %r = ptrtoint ptr %a to i64; ret i64 %r',
    '%b = alloca i64; %a = alloca i8; %r = ptrtoint ptr %a to i64; ret i64 %r',
  ],
  [
    'either way of a frozen branch',
    int,
    '%c = freeze i1 poison; br i1 %c, label %a, label %b; a: ret i32 1; b: ret i32 2',
    'ret i32 1',
  ],
])('finds nothing wrong with %s', (_, header, before, after) => {
  expect(judge(header, before, after)).toMatchObject({ result: 'nothing found' });
});

it.each([
  ['@sin', 'double @f(double %x)', '%r = call double @sin(double %x); ret double %r', 'ret double %x'],
  [
    'the fast-math flag reassoc',
    float,
    '%a = fadd reassoc float %x, 1.0; %r = fsub reassoc float %a, 1.0; ret float %r',
    'ret float %x',
  ],
  ['values with more than 4096 members', memory, 'store [4000000000 x {}] poison, ptr %p; ret i32 0', 'ret i32 1'],
  ['inline assembly', int, 'call void asm "nop", ""(); ret i32 0', 'ret i32 1'],
])('has no verdict on %s', (why, header, before, after) => {
  expect(judge(header, before, after)).toEqual({ result: 'no verdict', why });
});

describe('a counterexample', () => {
  const code = (shift: string) => `%a = add i32 %x, %y; %b = ${shift} i32 %a, 1; %r = xor i32 %b, 1; ret i32 %r`;
  const { run, known } = judge(int, code('ashr'), code('lshr')).explain();

  it('is small, and keeps the values and where they first differ', () => {
    expect(run.inputs.map(({ value }) => value).sort()).toEqual(['-1', '0']);
    expect(run.after.map(({ value }) => value)).toEqual(['-1', '2147483647', '2147483646', '2147483646']);
    expect(run.parting).toEqual({
      before: { line: 3, text: '%b = ashr i32 %a, 1', value: '-1' },
      after: { line: 3, text: '%b = lshr i32 %a, 1', value: '2147483647' },
    });
    expect(textOf(run)).toMatch(/^> %b = lshr i32 %a, 1 +; 2147483647$/m);
  });

  it('is replayed before any search', () => {
    expect(judge(int, code('ashr'), code('lshr exact'), { known: [known] })).toMatchObject({
      result: 'wrong',
      steps: 0,
    });
  });
});

describe('a program', () => {
  const run = (body: string) => interpret(moduleOf('i32 @main(i32 %argc)', body), ['one']);
  const print = (value: string) => `call i32 (ptr, ...) @printf(ptr @number, i32 ${value}); ret i32 3`;

  it('gives its output and status', () => {
    expect(run(print('%argc'))).toMatchObject({ result: 'finished', output: Buffer.from('2\n'), status: 3 });
  });

  it.each([
    [print('undef'), { result: 'open', onUndef: true }],
    [`%v = freeze i32 poison; ${print('%v')}`, { result: 'open', onUndef: true }],
    [`%a = alloca i8; %v = ptrtoint ptr %a to i32; ${print('%v')}`, { result: 'open', onUndef: false }],
    [
      '%p = call ptr @malloc(i64 4); call void @free(ptr %p); store i8 0, ptr %p; ret i32 0',
      { result: 'undefined', at: { line: 4 } },
    ],
    ['%a = alloca i16; store i32 0, ptr %a; ret i32 0', { result: 'undefined', why: 'writes outside %a' }],
    ['call void @effect(i32 0); ret i32 0', { result: 'no verdict', why: '@effect' }],
  ])('%s', (body, expected) => expect(run(body)).toMatchObject(expected));
});

it('a fault that its share of the budget misses is found when the search insists', () => {
  const header = 'i32 @f(ptr %left, ptr %right, i64 %at, i32 %near, i32 %far)';
  const choose = (test) => `%c = icmp ule ptr ${test}; %r = select i1 %c, i32 %far, i32 %near; ret i32 %r`;
  const offsets = '%p = getelementptr nusw i8, ptr %left, i64 %at; %q = getelementptr nuw i8, ptr %right, i64 %at';
  const resultWith = (insists) =>
    judge(header, `${offsets}; ${choose('%p, %q')}`, choose('%left, %right'), { budget: 4000, insists }).result;
  expect([resultWith(false), resultWith(true)]).toEqual(['nothing found', 'wrong']);
});
