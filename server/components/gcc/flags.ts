// Lists GCC's optimisation flags, and the passes that each one governs.
import { isInstanceOf, passesOf } from './passes';

//   -ftree-pre                  		[enabled]
const enabledFlag = /^ +-f(?!no-)([\w-]+)\s+\[enabled\]$/gm;

/** `--help=optimizers` lists these too, but turning them off changes what a program means, or its ABI. */
const changesMeaning = new RegExp(
  `^(${`short-enums short-wchar pack-struct (reg|pcc)-struct-return signed-zeros trapping-math math-errno rounding-math
    signaling-nans fp-int-builtin-inexact float-store single-precision-constant cx-.* wrapv.* trapv .*exceptions
    .*unwind-tables semantic-interposition plt stack-.* harden-.* hardcfr-.* strict-volatile-bitfields inline-atomics
    var-tracking.* profile-.* branch-probabilities keep-gc-roots-live opt-info save-optimization-record
    unconstrained-commons unreachable-traps`.replace(/\s+/g, '|')})$`,
);

/** The optimisation flags that `-Q --help=optimizers` shows as on, such as `-ftree-pre`. */
export function flagsInForce(help: string): string[] {
  const names = [...help.matchAll(enabledFlag)].map((match) => match[1]!);
  return [...new Set(names)].filter((name) => !changesMeaning.test(name)).map((name) => `-f${name}`);
}

export const negated = (flag: string) => flag.replace(/^-f/, '-fno-');

const tree = (names: string) => passesOf('tree', names);
const ipa = (names: string) => passesOf('ipa', names);
const rtl = (names: string) => passesOf('rtl', names);

/** GCC does not say which passes a flag governs. These are the flags whose name does not say it either. */
const passesOfFlags: [flags: RegExp, passes: string[]][] = [
  [/^early-inlining$/, tree('einline')],
  [/^(indirect-inlining|inline.*)$/, [...tree('einline'), ...ipa('inline')]],
  [/^partial-inlining$/, tree('fnsplit')],
  [/^guess-branch-probability$/, tree('profile_estimate')],
  [/^tree-switch-conversion$/, tree('switchconv')],
  [/^(bit-tests|jump-tables)$/, tree('iftoswitch switchlower')],
  [/^(tree-pta|strict-aliasing)$/, tree('ealias alias')],
  [/^tree-sra$/, tree('esra sra')],
  [/^tree-vrp$/, tree('evrp vrp')],
  [/^tree-bit-ccp$/, tree('ccp')],
  [/^(tree-dce|allocation-dce|malloc-dce|finite-loops)$/, tree('dce cddce')],
  [/^tree-builtin-call-dce$/, tree('cdce')],
  [/^tree-copy-prop$/, tree('copyprop')],
  [/^tree-ch$/, tree('ch ch_vect')],
  [/^tree-dominator-opts$/, tree('dom uncprop')],
  [/^thread-jumps$/, tree('ethread thread threadfull')],
  [/^(code-hoisting|tree-tail-merge|tree-partial-pre)$/, tree('pre')],
  [/^hoist-adjacent-loads$/, tree('phiopt')],
  [/^isolate-erroneous-paths/, tree('isolate-paths')],
  [/^optimize-sibling-calls$/, tree('tailr tailc')],
  [/^(optimize-strlen|printf-return-value)$/, tree('strlen')],
  [/^optimize-crc$/, tree('crc')],
  [/^stdarg-opt$/, tree('stdarg')],
  [/^(tree-loop-im|move-loop-stores)$/, tree('lim')],
  [/^(tree-loop-optimize|aggressive-loop-optimizations)$/, tree('loopdone')],
  [/^tree-scev-cprop$/, tree('sccp')],
  [/^tree-loop-ivcanon$/, tree('ivcanon')],
  [/^tree-loop-distribut/, tree('ldist')],
  [/^unswitch-loops$/, tree('unswitch')],
  [/^split-loops$/, tree('lsplit')],
  [/^version-loops-for-strides$/, tree('lversion')],
  [/^loop-unroll-and-jam$/, tree('unrolljam')],
  [/^loop-interchange$/, tree('linterchange')],
  [/^(loop-nest-optimize|graphite-identity)$/, tree('graphite')],
  [/^tree-loop-if-convert$/, tree('ifcvt')],
  [/^tree-(loop-)?vectorize$/, tree('vect')],
  [/^tree-slp-vectorize$/, tree('slp')],
  [/^predictive-commoning$/, tree('pcom')],
  [/^(peel-loops|unroll-completely-grow-size)$/, tree('cunroll')],
  [/^prefetch-loop-arrays$/, tree('aprefetch')],
  [/^(associative|reciprocal|unsafe)-math/, tree('recip reassoc')],
  [/^devirtualize/, ipa('devirt')],
  [/^ipa-(bit-cp|cp-clone|vrp)$/, ipa('cp')],
  [/^ipa-icf-/, ipa('icf')],
  [/^ipa-profile$/, ipa('profile_estimate')],
  [/^ipa-reference/, ipa('static-var')],
  [/^ipa-pure-const$/, [...ipa('pure-const'), ...tree('local-pure-const')]],
  [/^ipa-(modref|strict-aliasing)$/, [...ipa('modref'), ...tree('modref')]],
  [/^(tree-ter|tree-lrs|tree-coalesce-vars|defer-pop|function-cse|ipa-stack-alignment)$/, rtl('expand')],
  [/^(cse-follow-jumps|rerun-cse-after-loop)$/, rtl('cse')],
  [/^late-combine-instructions$/, rtl('late_combine')],
  [/^forward-propagate$/, rtl('fwprop')],
  [/^gcse(-lm|-las)?$/, rtl('cprop rtl+pre hoist')],
  [/^gcse-sm$/, rtl('store_motion')],
  [/^gcse-after-reload$/, rtl('gcse2')],
  [/^move-loop-invariants$/, rtl('loop2_invariant')],
  [/unroll(er|-loops|-all-loops)$/, rtl('loop2_unroll')],
  [/^branch-count-reg$/, rtl('loop2_doloop')],
  [/^auto-inc-dec$/, rtl('auto_inc_dec')],
  [/^split-wide-types/, rtl('subreg')],
  [/^if-conversion$/, rtl('ce1 ce2')],
  [/^if-conversion2$/, rtl('ce3')],
  [/^reorder-blocks-and-partition$/, rtl('bbpart')],
  [/^modulo-sched/, rtl('sms')],
  [/^live-range-shrinkage$/, rtl('lr_shrinkage')],
  [/^schedule-insns$/, rtl('sched1')],
  [/^schedule-fusion$/, rtl('sched_fusion')],
  [/^(schedule-insns2|sched2?-|sel-sched|selective-scheduling)/, rtl('sched')],
  [/^(ira-.*|caller-saves|ipa-ra|omit-frame-pointer)$/, rtl('ira')],
  [/^lra-remat$/, rtl('reload')],
  [/^compare-elim$/, rtl('cmpelim')],
  [/^shrink-wrap/, rtl('pro_and_epilogue')],
  [/^combine-stack-adjustments$/, rtl('csa')],
  [/^crossjumping$/, rtl('jump2')],
  [/^rename-registers$/, rtl('rnreg')],
  [/^cprop-registers$/, rtl('cprop_hardreg')],
  [/^dce$/, rtl('ud_dce rtl_dce')],
  [/^dse$/, rtl('dse')],
  [/^reorder-blocks$/, rtl('bbro')],
  [/^expensive-optimizations$/, [...tree('bswap widening_mul'), ...rtl('compgotos')]],
  [/^align-/, rtl('alignments')],
  [/^(peephole|reorder-functions)$/, rtl('final')],
];

/** Whether a pass instance is one of the flag's sub-passes. */
export function governs(flag: string): (instance: string) => boolean {
  const name = flag.slice('-f'.length);
  const byName = [name, `tree-${name.replace(/^ssa-/, '')}`, `rtl-${name}`, `rtl-${name.replaceAll('-', '_')}`];
  const passes = passesOfFlags.find(([flags]) => flags.test(name))?.[1] ?? byName;
  return (instance) => passes.some((pass) => isInstanceOf(instance, pass));
}
