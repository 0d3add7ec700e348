// Goes from a program that goes wrong to the few functions that matter, so that later trials cost little.
import { diagnostic } from '../../base/diagnostics';
import type { Reproduction } from '../reproduce/attempt';
import type { Session } from '../session';
import { singleStage } from '../stages/chain';
import type { Narrowed, Standalone } from '../stages/types';
import { minimalSubset, showingTrials } from './minimal-subset';

/** With fewer functions, a trial of the whole costs about as much as a link. */
export const fewestWorthNarrowing = 12;

export function guiltyFunctions<T>(
  functions: readonly T[],
  fails: (chosen: T[]) => Promise<boolean>,
  { host }: Session,
) {
  const onTrial = showingTrials('Finding the function', host);
  return minimalSubset(functions, fails, { most: 3, onTrial });
}

/** The same failure with only those functions optimised. Where one real call shows it, the interpreter takes over from the program. */
export async function narrowProgram<T extends Reproduction>(whole: T): Promise<T> {
  const narrowed = whole.judge.runsProgram ? await whole.chain.narrowed?.(whole.judge) : undefined;
  return narrowed
    ? onNarrowed(whole, narrowed, narrowed.chain.first.refinable ? (await narrowed.standalone())?.confirmed : undefined)
    : whole;
}

export async function onNarrowed<T extends Reproduction>(
  whole: T,
  narrowed: Narrowed,
  confirmed?: Standalone['confirmed'],
): Promise<T> {
  const chain = confirmed ? singleStage(confirmed.stage) : narrowed.chain;
  const note = diagnostic('functions-at-fault', { names: narrowed.functions });
  const compiled = await chain.whole.compile({});
  return {
    ...whole,
    chain,
    compiled,
    judge: confirmed?.judge ?? whole.judge,
    diagnostics: [...whole.diagnostics, note],
  };
}
