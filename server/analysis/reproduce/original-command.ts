import type { Chain, Compiled } from '../stages/types';
import type { Judge } from '../judges/judge';

interface Failing {
  chain: Chain;
  compiled: Compiled;
  judge: Judge;
}

export const onlyAsGiven =
  'The failure shows under the pipeline as given, but not under the list of passes that opt prints for it. So that pipeline is one step.';

/** A printed pipeline loses some of its passes' settings. Says so where that makes a difference to this input. */
export async function differenceFromGiven({ chain, compiled, judge }: Failing): Promise<string | undefined> {
  const given = chain.literal?.().whole;
  if (!given || (given.outputExtension !== chain.whole.outputExtension && !chain.parts)) return undefined;
  // Waiting for a hang is slow, and clang need not have the assertions that opt and llc have.
  if (judge.kind === 'hang' || (judge.kind === 'crash' && !given.refinable)) return undefined;
  const trial = await judge.trial(given, {});
  if (trial.outcome !== 'fail') {
    return `Your command itself does not fail in this way: only the list of passes that the compiler prints for it does. These steps may belong to another bug.`;
  }
  // The assembly of clang and of llc differs in its directives anyway.
  if (!given.refinable || trial.compiled.output === compiled.output) return undefined;
  return 'The list of passes that opt prints for your command gives other output than the command itself. Both fail, and the steps are those of the list.';
}
