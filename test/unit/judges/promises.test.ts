import { describe, expect, it } from 'vitest';
import { findCounterexample, interpret, rulesOf } from '../../../server/ir/interpreter';

/** Each `«before¦after»` is what the transform changes, and `; ` starts a line. */
function resultOf(pair: string, options = {}) {
  const side = (which: string) => pair.replace(/«([^¦]*)¦([^»]*)»/g, which).replaceAll('; ', '\n');
  const found = findCounterexample(side('$1'), side('$2'), { budget: 20_000, ...options });
  return found.result === 'no verdict' ? found.why : found.result;
}

const tbaa = '!1 = !{!"int", !3, i64 0}; !2 = !{!"float", !3, i64 0}; !3 = !{!"root"}';
const tags = `${tbaa}; !4 = !{!1, !1, i64 0}; !5 = !{!2, !2, i64 0}; !6 = !{!1, !1, i64 0, i1 true}`;
const sum = (loop: string) => `define float @f(float %x, float %y) { e: br label %l
  l: %again = phi i1 [true, %e], [false, %l]; %a = fadd float %x, «%y¦1.0»; %r = fadd float %a, «1.0¦%y»
  br i1 %again, label %l, label %d${loop}; d: ret float %r; }`;

// Each transform is right only because of the part in ‹›.
describe.each([
  ...['sret', 'byref'].map((name) => [
    name,
    `define void @f(ptr ‹${name}(i32)› %p) { «¦%v = load i32, ptr %p»; ret void; }`,
  ]),
  [
    "byval's alignment",
    `define internal void @g(ptr byval(i32) align ‹4›‹|1› %p) { ret void; }
     define void @f(ptr %p) { «call void @g(ptr byval(i32) align ‹4›‹|1› %p)¦%v = load i32, ptr %p, align 4»; ret void; }`,
  ],
  [
    'writable',
    `define i8 @f(ptr noalias ‹writable› dereferenceable(1) %p, ptr %q) {
     %r = load i8, ptr %q; «¦%v = load i8, ptr %p; store i8 %v, ptr %p»; ret i8 %r; }`,
  ],
  ...['ret void', '%v = load i8, ptr %p; store i8 %v, ptr %p; ret void'].map((body) => [
    `initializes, for ${body}`,
    `define internal void @g(ptr ‹initializes((0, 1))› %p) { ${body}; }
     define void @f(ptr %p) { «store i8 1, ptr %p¦»; call void @g(ptr %p); ret void; }`,
  ]),
  ['dead_on_return', 'define void @f(ptr ‹dead_on_return› %p) { «store i16 1, ptr %p¦»; ret void; }'],
  ['its size', 'define void @f(ptr dead_on_return(‹2›‹|1›) %p) { «store i16 -1, ptr %p¦»; ret void; }'],
  [
    'speculatable',
    `declare noundef range(i8 0, 9) i8 @id() ‹speculatable› nounwind willreturn memory(none)
     define void @f() { «¦%v = call i8 @id()»; ret void; }`,
  ],
  ['a store to constant memory', `define void @f(ptr %p) { «store i32 1, ptr %p‹, !tbaa !6›¦»; ret void; }; ${tags}`],
  [
    'a load of constant memory',
    `define i32 @f(ptr %p) «¦memory(none)» { %r = load i32, ptr %p‹, !tbaa !6›; ret i32 %r; }; ${tags}`,
  ],
  [
    "a GPU's constant address space",
    `target triple = "‹amdgcn›‹|x86_64›"
     define i32 @f(ptr addrspace(4) %p) «¦memory(none)» { %r = load i32, ptr addrspace(4) %p; ret i32 %r; }`,
  ],
  [
    'the alias tags of a call',
    `define internal void @g(ptr %q) { store i32 2, ptr %q; ret void; }
     define i32 @f(ptr %p, ptr %q) { store i32 1, ptr %p, !tbaa !4; call void @g(ptr %q)‹, !tbaa !5›
     %r = load i32, ptr %p, !tbaa !4; ret i32 «%r¦1»; }; ${tags}`,
  ],
  [
    'the alias tags of a copy',
    `@zero = constant i32 0; define i32 @f(ptr %p, ptr %q) { store i32 1, ptr %p, !tbaa !4
     call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr @zero, i64 4, i1 false)‹, !tbaa.struct !7›
     %r = load i32, ptr %p, !tbaa !4; ret i32 «%r¦1»; }; ${tags}; !7 = !{i64 0, i64 4, !5}`,
  ],
  [
    'captures',
    `define internal ptr @g(ptr captures(address, ret: address‹|, provenance›) %p) { ret ptr %p; }
     define i8 @f() { %a = alloca i8; store i8 1, ptr %a; %p = call ptr @g(ptr %a); store i8 2, ptr %p
     %r = load i8, ptr %a; ret i8 «%r¦1»; }`,
  ],
  [
    'a noalias result',
    `@v = global i8 0; define internal ‹noalias› ptr @g() { ret ptr @v; }
     define i8 @f() { store i8 1, ptr @v; %p = call ptr @g(); store i8 2, ptr %p; %r = load i8, ptr @v; ret i8 «%r¦1»; }`,
  ],
  [
    'a lifetime that a callee starts',
    `define internal void @g(ptr %p) { ‹call void @llvm.lifetime.start.p0(i64 1, ptr %p)›; ret void; }
     define void @f() { %a = alloca i8; store i8 0, ptr %a; call void «@g(¦@llvm.lifetime.start.p0(i64 1, »ptr %a); ret void; }`,
  ],
  [
    'willreturn',
    `define internal void @g() ‹willreturn› { call void @llvm.trap(); ret void; }
     define void @f() { «call void @g()¦»; ret void; }`,
  ],
  [
    'norecurse',
    `define i1 @f(i1 %c) ‹norecurse› { br i1 %c, label %a, label %b
     a: %r = call i1 @f(i1 false); ret i1 «%r¦true»; b: ret i1 false; }`,
  ],
  [
    'available_externally',
    '@c = «‹available_externally›‹|external› constant i8 ‹7›¦external constant i8»; define i8 @f() { %r = load i8, ptr @c; ret i8 «7¦%r»; }',
  ],
  [
    "a masked load's alignment",
    `define void @f(ptr dereferenceable(2) %p) {
     «call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, i32 ‹2›‹|1›, <2 x i1> zeroinitializer, <2 x i8> poison)¦load i16, ptr %p, align 2»
     ret void; }`,
  ],
  ...[
    ['no-signed-zeros', 'nsz'],
    ['no-nans', 'nnan'],
    ['no-infs', 'ninf'],
  ].map(([name, flag]) => [
    name,
    `define float @f(float %x) "${name}-fp-math"="‹true›‹|false›" { e: br label %d; d: %r = phi «¦${flag}» float [%x, %e]; ret float %r; }`,
  ]),
  ['a loop hint', `${sum('‹, !llvm.loop !0›')}; !0 = distinct !{!0, !1}; !1 = !{!"llvm.loop.vectorize.width", i32 2}`],
  [
    'denormal_fpenv',
    `define i1 @f() denormal_fpenv(ieee‹, float: ieee|preservesign›) {
     %r = fcmp oeq float 0x36A0000000000000, 0.0; ret i1 «%r¦true»; }`,
  ],
])('%s', (_, pair) => {
  // `‹|…›` stands only in the version without the promise.
  it('allows the transform', () => expect(resultOf(pair.replace(/‹\|.*?›|[‹›]/g, ''))).not.toBe('wrong'));
  it('is needed for it', () => expect(resultOf(pair.replace(/‹\|(.*?)›|‹.*?›/g, '$1'))).toBe('wrong'));
});

it('finds initializes where it does not hold', () => {
  const pair = 'define i8 @f(ptr «¦initializes((0, 1))» %p) { %r = load i8, ptr %p; store i8 0, ptr %p; ret i8 %r; }';
  expect(resultOf(pair)).toBe('wrong');
});

it.each([
  ['the attribute novel', 'define i8 @f() novel { ret i8 «0¦1»; }'],
  ['the attribute novel', 'define i8 @f() "novel"="true" { ret i8 «0¦1»; }'],
  ['the attribute novel', 'define i8 @f(i8 novel(1) %x) { ret i8 «0¦1»; }'],
  ['the attribute novel', 'define novel i8 @f() { ret i8 «0¦1»; }'],
  ['the attribute novel', 'declare void @g() novel; define i8 @f() { call void @g(); ret i8 «0¦1»; }'],
  ['the attribute novel', 'declare void @g(i8); define i8 @f() { call void @g(i8 novel 0); ret i8 «0¦1»; }'],
  ['!novel', 'define i8 @f() { %r = add i8 0, 0, !novel !0; ret i8 «0¦1»; }'],
  ['!novel', 'define i8 @f() { br label %d, !novel !0; d: ret i8 «0¦1»; }'],
  ['!callback', 'declare !callback !0 void @g(); define i8 @f() { call void @g(); ret i8 «0¦1»; }'],
  ['!absolute_symbol', '@v = external global i8, !absolute_symbol !0; define ptr @f() { ret ptr «@v¦null»; }'],
  [
    'a global that is new, renamed or renumbered',
    '«@0 = internal global i8 0; @1¦@0» = global i8 0; define void @f() { store i8 1, ptr «@1¦@0»; ret void; }',
  ],
  [
    'a global that is new, renamed or renumbered',
    '«@v = internal global i8 0; @a = alias i8, ptr @v¦@a = global i8 0»; define i8 @f() { %r = load i8, ptr @a; ret i8 %r; }',
  ],
  [
    'a global that is new, renamed or renumbered',
    '«@v¦@v.0» = internal externally_initialized global i8 0; define i8 @f() { %r = load i8, ptr «@v¦@v.0»; ret i8 %r; }',
  ],
  ['wrong', 'define void @other() novel { ret void; }; define i8 @f() { ret i8 «0¦1»; }'],
  ['wrong', '@0 = global i8 0; define void @f() { store i8 «1¦2», ptr @0; ret void; }'],
])('answers "%s" for %s', (answer, pair) => expect(resultOf(pair)).toBe(answer));

it('a program with an unknown attribute is not interpreted', () => {
  expect(interpret('define i32 @main() novel {\nret i32 0\n}')).toEqual({
    result: 'no verdict',
    why: 'the attribute novel',
  });
});

it('a forced vector width allows what a loop hint does', () => {
  const rules = rulesOf('19.1.7', ['-force-vector-width=4']);
  expect(resultOf(sum(''), { rules })).toBe('a loop whose sums the vectoriser may reorder');
});

const call = (name: string) => `call float @llvm.${name}.f32(float %x, float 0.0)`;
const [right, wrong] = ['nothing found', 'wrong'];

it.each([
  ['«call float @llvm.minnum.f32(float -0.0, float 0.0)¦fadd float 0.0, 0.0»', [right, right, wrong, right]],
  [`«${call('minimumnum')}¦${call('minnum')}»`, [wrong, right, right, right]],
  ['«call nsz float @llvm.fabs.f32(float 0.0)¦fneg float 0.0»', [right, right, wrong, right]],
  ['«fsub float 1.0, 1.0¦fsub nsz float 1.0, 1.0»', [wrong, wrong, right, right]],
])('%s in LLVM 19, 22, 23 and an unknown release', (change, answers) => {
  const pair = `define float @f(float %x) { %r = ${change}; ret float %r; }`;
  expect(['19.1.7', '22.1.8', '23.1.1', undefined].map((it) => resultOf(pair, { rules: rulesOf(it) }))).toEqual(
    answers,
  );
});
