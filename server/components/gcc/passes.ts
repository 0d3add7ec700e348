// Parses GCC's list of passes, and says which can be left out.

/** One entry of GCC's pass list. A pass that is listed several times has an instance for each. */
export interface PassInstance {
  /** As `-fdisable-` spells it: `tree-fre3`. */
  name: string;
  /** The passes around it, outermost first. */
  nesting: string[];
  /** Whether its gate, and those around it, may open under these flags. */
  on: boolean;
}

//       tree-ccp1                                 :  ON
//    rtl-rtl pre                                  :  OFF (FORCED_ON)
const passLine = /^( +)(\S.*?) *: {2}(ON|OFF)(?: \(FORCED_(ON|OFF)\))?$/gm;

/** GCC asks the gates about an empty function before register allocation, where these are always shut. */
const opensLater = /^(\*all-postreload|\*all-late_compilation|\*pre_slp_scalar_cleanup|tree-no_loop|rtl-postreload)$/;

/** Reads what `-fdump-passes` prints, which calls a pass on even where the one around it is off. */
export function parsePassList(text: string): PassInstance[] {
  const around: { indent: number; name: string; on: boolean }[] = [];
  return [...text.matchAll(passLine)].flatMap((match) => {
    const [indent, name] = [match[1]!.length, match[2]!];
    while (around.length && around.at(-1)!.indent >= indent) around.pop();
    const open = match[4] ? match[4] === 'ON' : match[3] === 'ON' || opensLater.test(name);
    const on = open && (around.at(-1)?.on ?? true);
    const nesting = around.map((outer) => outer.name.replace(/^(\*|tree-|ipa-|rtl-)/, ''));
    around.push({ indent, name, on });
    // No option can name a pass that starts with a star.
    return name.startsWith('*') ? [] : [{ name, nesting, on }];
  });
}

/** Whether `instance` is one run of `pass`: `tree-fre3` of `tree-fre`, and `rtl-sched2` of itself. */
export function isInstanceOf(instance: string, pass: string): boolean {
  return instance.startsWith(pass) && /^\d*$/.test(instance.slice(pass.length));
}

export const passesOf = (kind: string, names: string) =>
  names.split(/\s+/).map((name) => `${kind}-${name.replaceAll('+', ' ')}`);

/**
 * Passes that only optimise, so that the code is still right without them. Leaving out any other gives a different
 * crash, or hides the failure without being its cause.
 */
const optionalPasses = [
  ...passesOf(
    'tree',
    `einline ccp forwprop ethread esra sra ealias alias fre evrp vrp mergephi dse dce cddce phiopt phiprop tailr tailc
    iftoswitch switchconv local-pure-const modref fnsplit cunrolli cunroll backprop retslot thread threadfull stdarg
    cdce cselim copyprop ifcombine ch ch_vect dom isolate-paths reassoc sincos powcabs bswap lim pre sink unswitch sccp
    lsplit lversion unrolljam ivcanon ldist linterchange graphite parloops ifcvt vect pcom slp aprefetch ivopts recip
    slsr split-paths tracer strlen fab widening_mul store-merging uncprop nrv sccopy crc`,
  ),
  ...passesOf('ipa', 'pta icf devirt cp sra pure-const modref static-var single-use'),
  ...passesOf(
    'rtl',
    `subreg cse cse_local fwprop cprop rtl+pre hoist store_motion ce loop2_invariant loop2_unroll loop2_doloop web stv
    dse auto_inc_dec ud_dce rtl_dce ext_dce combine late_combine jump_after_combine bbpart sms lr_shrinkage sched
    early_remat postreload gcse2 ree cmpelim csa compgotos sched_fusion peephole2 fold_mem_offsets rnreg
    cprop_hardreg bbro avoid_store_forwarding`,
  ),
];

export const isOptional = (instance: string) => optionalPasses.some((pass) => isInstanceOf(instance, pass));
