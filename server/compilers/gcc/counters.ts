import type { EventLimit } from '../types';
import { isInstanceOf, passesOf } from './passes';
import type { GccStep } from './pipeline';

/** Counts the patterns of match.pd that apply, in whichever pass or in the front end. */
const foldCounter = 'match';

const passesOfCounters: Record<string, string[]> = {
  [foldCounter]: passesOf('tree', 'forwprop ccp copyprop phiopt fre pre evrp vrp dom'),
  ccp: passesOf('tree', 'ccp'),
  dse: [...passesOf('tree', 'dse'), ...passesOf('rtl', 'dse')],
  tree_sra: passesOf('tree', 'esra sra'),
  registered_jump_thread: passesOf('tree', 'ethread thread threadfull dom'),
  treepre_insert: passesOf('tree', 'pre'),
  lim: passesOf('tree', 'lim'),
  gimple_unroll: passesOf('tree', 'cunroll cunrolli'),
  if_conversion_tree: passesOf('tree', 'ifcvt'),
  vect_loop: passesOf('tree', 'vect'),
  vect_slp: passesOf('tree', 'slp'),
  ivopts_loop: passesOf('tree', 'ivopts'),
  prefetch: passesOf('tree', 'aprefetch'),
  if_to_switch: passesOf('tree', 'iftoswitch'),
  store_merging: passesOf('tree', 'store-merging'),
  tail_call: passesOf('tree', 'tailc'),
  ipa_attr: [...passesOf('tree', 'local-pure-const'), ...passesOf('ipa', 'pure-const')],
  ipa_cp_values: passesOf('ipa', 'cp'),
  ipa_sra_params: passesOf('ipa', 'sra'),
  merged_ipa_icf: passesOf('ipa', 'icf'),
  cprop: passesOf('rtl', 'cprop'),
  pre_insn: passesOf('rtl', 'rtl+pre'),
  hoist_insn: passesOf('rtl', 'hoist'),
  if_conversion: passesOf('rtl', 'ce'),
  auto_inc_dec: passesOf('rtl', 'auto_inc_dec'),
  postreload_cse: passesOf('rtl', 'postreload'),
  gcse2_delete: passesOf('rtl', 'gcse2'),
  sched_block: passesOf('rtl', 'sched'),
};

// A crash ends the run before GCC lists its counters, so their counts are not known.
const manyEvents = 1 << 20;

/** The `-fdbg-cnt` counters that tick in the guilty passes. With no guilty pass, a fold is the likely cause. */
export function countersOf(guilty: readonly GccStep[]): EventLimit[] {
  const passes = guilty.filter(({ kind }) => kind === 'pass');
  const ticksIn = (counter: string) =>
    passes.some(({ name }) => passesOfCounters[counter]!.some((pass) => isInstanceOf(name, pass)));
  const counters = passes.length ? Object.keys(passesOfCounters).filter(ticksIn).reverse() : [foldCounter];
  return counters.map((counter) => ({ counter, count: manyEvents }));
}
