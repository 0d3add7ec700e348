/** Inputs that no released `opt` reads as they are. */

export const aliveReport = (source: string, target = source) =>
  `${'-'.repeat(40)}\n${source}=>\n${target}Transformation doesn't verify!\n`;

/** Functions as Alive2 prints them, and lines of the IR that they stand for. */
export const aliveSamples = [
  {
    name: 'arithmetic on vectors',
    printed: `define <2 x i8> @f.2(<2 x i8> noundef %#0, i1 %c) noundef nothrow {
#1:
  %#2 = add nsw <2 x i8> noundef %#0, { 255, poison }
  %#3 = shufflevector <2 x i8> %#2, <2 x i8> { 1, 2 }, 3, 4294967295
  %#4 = select i1 %c, <2 x i8> %#3, <2 x i8> noundef %#0
  %#5 = ctlz <2 x i8> %#4, 1
  %#6 = reduce_umax <2 x i8> %#5
  %#7 = ucmp i2 i8 %#6, 3
  %#8 = uadd_overflow i8 %#6, 1
  %#9 = extractvalue {i8, i1} %#8, 1
  ret <2 x i8> %#5
}
`,
    lines: [
      'define noundef <2 x i8> @f.2(<2 x i8> noundef %v0, i1 %c) nounwind {',
      '%v2 = add nsw <2 x i8> %v0, <i8 255, i8 poison>',
      '%v3 = shufflevector <2 x i8> %v2, <2 x i8> <i8 1, i8 2>, <2 x i32> <i32 3, i32 poison>',
      '%v5 = call <2 x i8> @llvm.ctlz.v2i8(<2 x i8> %v4, i1 true)',
      '%v6 = call i8 @llvm.vector.reduce.umax.v2i8(<2 x i8> %v5)',
      '%v7 = call i2 @llvm.ucmp.i2.i8(i8 %v6, i8 3)',
      'declare {i8, i1} @llvm.uadd.with.overflow.i8(i8, i8)',
    ],
  },
  {
    name: 'floating point',
    printed: `define i1 @f(float nofpclass(3) %x, half %h) denormal-fp-math=dynamic,ieee {
#0:
  %a = fmax nnan nsz float nofpclass(3) %x, 0.100000
  %b = fmul float %a, 0x7fa00000
  %c = copysign half %h, 0xbc00
  %d = trunc float %b
  %e = fcmp ninf olt float %d, -inf
  %f = is.fpclass half %c, i32 144
  ret i1 %e
}
`,
    lines: [
      'define i1 @f(float nofpclass(3) %x, half %h) "denormal-fp-math"="dynamic,ieee" {',
      '%a = call nnan nsz float @llvm.maxnum.f32(float %x, float 0x3FB99999A0000000)',
      '%b = fmul float %a, 0x7FF4000000000000',
      '%c = call half @llvm.copysign.f16(half %h, half 0xHBC00)',
      '%d = call float @llvm.trunc.f32(float %b)',
      '%e = fcmp ninf olt float %d, 0xFFF0000000000000',
    ],
  },
  {
    name: 'memory, calls and control flow',
    printed: `declare i32 @log(nocapture nowrite ptr, ...)

@total = global 4 bytes, align 4

define i32 @f(ptr nocapture noread align(4) %p, i32 %n) {
init:
  %#range_0_%n = !range i32 %n, i32 0, i32 9
  br label %#0

#0:
  %slot = alloca i64 12, align 4, dead
  start_lifetime ptr %slot
  memset ptr %slot align 4, i8 0, i64 12
  %q = gep inbounds ptr %slot, 12 x i64 0, 4 x i32 %#range_0_%n
  %v = load i32, ptr %q, align 4
  %v#range = !range i32 %v, i32 0, i32 5
  %r = call i32 @log(noundef ptr @total..., i32 %v#range) nothrow
  switch i32 %r, label %never [
    i32 0, label %done
  ]

never:
  assume i1 0

done:
  %w = phi i32 [ %#range_0_%n, %#0 ]
  store i32 %w, ptr nocapture noread align(4) %p, align 4
  ret i32 %w
}
`,
    lines: [
      'declare i32 @log(ptr nocapture readonly, ...)',
      '@total = external global [4 x i8], align 4',
      'define i32 @f(ptr nocapture align 4 writeonly %p, i32 range(i32 0, 9) %n) {',
      '%slot = alloca [12 x i8], align 4',
      'call void @llvm.memset.p0.i64(ptr align 4 %slot, i8 0, i64 12, i1 false)',
      '%q = getelementptr inbounds i32, ptr %slot, i32 %n',
      '%v = load i32, ptr %q, align 4, !range !0',
      '%r = call i32 (ptr, ...) @log(ptr noundef @total, i32 %v) nounwind',
      'unreachable',
      '%w = phi i32 [ %n, %v0 ]',
    ],
  },
];

/** IR of LLVM 20 to 23, line by line, and how LLVM 19 is given each. */
export const newerLines: [newer: string, older?: string][] = [
  ['@text = constant [14 x i8] c"captures(none)"'],
  [
    '@tenth = global <2 x float> <float 0.1, float +inf>',
    '@tenth = global <2 x float> <float 0x3FB99999A0000000, float 0x7FF0000000000000>',
  ],
  ['@one = global half f0x3C00', '@one = global half 0xH3C00'],
  [
    'declare void @llvm.lifetime.start.p0(ptr captures(none))',
    'declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture)',
  ],
  ['declare void @g(ptr captures(address, ret: provenance) dead_on_return) #0', 'declare void @g(ptr  ) #0'],
  [
    'define void @f(ptr %p, double %samesign) denormal_fpenv(preservesign|ieee) #1 {',
    'define void @f(ptr %p, double %samesign) "denormal-fp-math"="preserve-sign,ieee" #1 {',
  ],
  ['  call void @llvm.lifetime.start.p0(ptr %p)', '  call void @llvm.lifetime.start.p0(i64 -1, ptr %p)'],
  ['  %a = ptrtoaddr ptr %p to i64', '  %a = ptrtoint ptr %p to i64'],
  ['  %b = icmp samesign ult i64 %a, 4', '  %b = icmp  ult i64 %a, 4'],
  ['  %c = fptrunc nnan ninf double %samesign to float', '  %c = fptrunc double %samesign to float'],
  [
    '  call void @llvm.masked.store.v2i8.p0(<2 x i8> <i8 1, i8 2>, ptr align 2 %p, <2 x i1> splat (i1 true))',
    '  call void @llvm.masked.store.v2i8.p0(<2 x i8> <i8 1, i8 2>, ptr %p, i32 2, <2 x i1> splat (i1 true))',
  ],
  ['  ret void'],
  ['}'],
  [
    'attributes #0 = { memory(argmem: read, errnomem: write) }',
    'attributes #0 = { memory(write, argmem: read, inaccessiblemem: none) }',
  ],
  ['attributes #1 = { sanitize_alloc_token }', 'attributes #1 = { "none" }'],
];
