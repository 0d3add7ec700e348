// Checks that taking the user's command apart into steps has not changed its failure.
import { diagnostic } from '../../base/diagnostics';
import type { Reproduction } from './attempt';

/** A printed pipeline loses some of its passes' settings. Says so where that makes a difference to this input. */
export async function differenceFromOriginal({ chain, compiled, judge }: Reproduction) {
  const original = chain.literal?.().whole;
  if (!original || (original.outputExtension !== chain.whole.outputExtension && !chain.parts)) return undefined;
  // Waiting for a hang is slow, and clang need not have the assertions that opt and llc have.
  if (judge.waitsForLimit || (judge.crash && !original.refinable)) return undefined;
  const trial = await judge.trial(original, {});
  if (trial.outcome !== 'fail') return diagnostic('only-printed-pipeline');
  // The assembly of clang and of llc differs in its directives anyway.
  return original.refinable && trial.compiled.output !== compiled.output
    ? diagnostic('printed-pipeline-differs')
    : undefined;
}
