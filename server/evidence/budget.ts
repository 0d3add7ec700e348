import type { Compiled } from '../compilers/types';
import type { Probe } from '../coverage/types';
import type { Session } from '../session';
import type { MeasurableFocus } from './investigation';

const usualTrials = 400;
// Reading one run of an lcov build takes seconds.
const trialsWithSlowProbe = 12;
// A usual trial takes a few hundredths of a second. One wide step keeps the budget from following the machine's load.
const slowTrialSeconds = 2;
const slowTrials = 40;

/** The trials to spend on evidence when the user names no number. */
export function defaultBudget(
  probe: Probe,
  failing: Compiled,
  { stage, judge }: MeasurableFocus,
  session: Session,
): number {
  if (probe.slow) return trialsWithSlowProbe;
  const usual = stage.budget ?? usualTrials;
  if (failing.process.milliseconds / 1000 + (judge.verdictSeconds ?? 0) < slowTrialSeconds) return usual;
  session.notes.add(
    `Each trial takes seconds, so the budget was ${slowTrials} trials. --budget ${usual} gives a sharper ranking.`,
  );
  return slowTrials;
}
