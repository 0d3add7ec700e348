// Chooses how many trials to spend on evidence.
import { diagnostic, type Diagnostic } from '../../base/diagnostics';
import type { Investigation } from './investigation';

const usualTrials = 300;
const fewestTrials = 40;
// Reading one run of an lcov build takes seconds.
const trialsWithSlowProbe = 12;
// Each new output has to be linked and run.
const trialsWithPrograms = 150;
// About ten processor seconds. Counted rather than timed, so that the budget does not follow the machine's load.
const blocksForAllTrials = 150_000_000;
const slowTrialSeconds = 2;

/** The trials to spend on evidence when the user names no number. */
export function defaultBudget({ probe, failing, focus, trialBlocks }: Investigation): {
  budget: number;
  note?: Diagnostic;
} {
  const { stage, judge } = focus;
  if (probe.slow) return { budget: trialsWithSlowProbe };
  const usual = stage.component.budget ?? (judge.runsProgram || failing.machineCode ? trialsWithPrograms : usualTrials);
  const compileSeconds = judge.waitsForLimit ? 0 : failing.process.milliseconds / 1000;
  const isSlow = compileSeconds + (judge.verdictSeconds ?? 0) >= slowTrialSeconds;
  const affordable = isSlow ? 0 : (stage.component.budget ?? Math.floor(blocksForAllTrials / trialBlocks));
  const budget = Math.min(usual, Math.max(fewestTrials, affordable));
  return { budget, note: 2 * budget <= usual ? diagnostic('small-budget', { budget, usual }) : undefined };
}
