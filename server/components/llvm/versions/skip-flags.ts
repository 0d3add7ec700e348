// Lists the flags that leave out single passes of llc.

/** By the pass's name in lower case, as releases differ in their capitals. */
type SkipFlags = Record<string, string>;

const everywhere: SkipFlags = {
  'loop-reduce': '-disable-lsr',
  mergeicmps: '-disable-mergeicmps',
  consthoist: '-disable-constant-hoisting',
  'replace-with-veclib': '-disable-replace-with-vec-lib',
  'partially-inline-libcalls': '-disable-partial-libcall-inlining',
  'select-optimize': '-disable-select-optimize',
  'type-promotion': '-disable-type-promotion',
  codegenprepare: '-disable-cgp',
  'early-tailduplication': '-disable-early-taildup',
  'stack-coloring': '-no-stack-coloring',
  'dead-mi-elimination': '-disable-machine-dce',
  'early-ifcvt': '-disable-early-ifcvt',
  'early-machinelicm': '-disable-machine-licm',
  'machine-cse': '-disable-machine-cse',
  'machine-sink': '-disable-machine-sink',
  'peephole-opt': '-disable-peephole',
  'register-coalescer': '-join-liveintervals=false',
  'machine-scheduler': '-enable-misched=false',
  'stack-slot-coloring': '-disable-ssc',
  'machine-cp': '-disable-copyprop',
  machinelicm: '-disable-postra-machine-licm',
  'postra-machine-sink': '-disable-postra-machine-sink',
  'shrink-wrap': '-enable-shrink-wrap=false',
  'branch-folder': '-disable-branch-fold',
  tailduplication: '-disable-tail-duplicate',
  'post-ra-sched': '-disable-post-ra',
  'block-placement': '-disable-block-placement',
  postmisched: '-enable-post-misched=false',
  'interleaved-access': '-lower-interleaved-accesses=false',
  'interleaved-load-combine': '-disable-interleaved-load-combine',
  'complex-deinterleaving': '-enable-complex-deinterleaving=false',
  'global-merge': '-enable-global-merge=false',
};

const byTarget: Partial<Record<string, SkipFlags>> = {
  X86: {
    'x86-domain-reassignment': '-disable-x86-domain-reassignment',
    'x86-cmov-conversion': '-x86-cmov-converter=false',
    'x86-optimize-leas': '-disable-x86-lea-opt',
    'x86-cf-opt': '-no-x86-call-frame-opt',
    'x86-avoid-sfb': '-x86-disable-avoid-SFB',
    'x86-fixup-bw-insts': '-fixup-byte-word-insts=false',
    'machine-combiner': '-x86-machine-combiner=false',
  },
  AArch64: {
    'aarch64-sve-intrinsic-opts': '-aarch64-enable-sve-intrinsic-opts=false',
    simplifycfg: '-aarch64-enable-atomic-cfg-tidy=false',
    'loop-data-prefetch': '-aarch64-enable-loop-data-prefetch=false',
    'aarch64-promote-const': '-aarch64-enable-promote-const=false',
    'aarch64-condopt': '-aarch64-enable-condopt=false',
    'aarch64-ccmp': '-aarch64-enable-ccmp=false',
    'machine-combiner': '-aarch64-enable-mcr=false',
    'aarch64-cond-br-tuning': '-aarch64-enable-cond-br-tune=false',
    'aarch64-stp-suppress': '-aarch64-enable-stp-suppress=false',
    'aarch64-dead-defs': '-aarch64-enable-dead-defs=false',
    'aarch64-copyelim': '-aarch64-enable-copyelim=false',
    'aarch64-ldst-opt': '-aarch64-enable-ldst-opt=false',
    'aarch64-jump-tables': '-aarch64-enable-compress-jump-tables=false',
  },
  RISCV: {
    'loop-data-prefetch': '-riscv-enable-loop-data-prefetch=false',
    'machine-combiner': '-riscv-enable-machine-combiner=false',
    'riscv-opt-w-instrs': '-riscv-disable-sextw-removal -riscv-disable-strip-w-suffix',
    'riscv-dead-defs': '-riscv-enable-dead-defs=false',
    'riscv-copyelim': '-riscv-enable-copyelim=false',
    'riscv-vl-optimizer': '-riscv-enable-vl-optimizer=false',
  },
};

/** The flags that leave out one pass of `llc`, in releases that have them. */
export function ownSkipFlags(pass: string, target: string | undefined): string[] | undefined {
  const name = pass.toLowerCase();
  return (byTarget[target ?? '']?.[name] ?? everywhere[name])?.split(' ');
}
