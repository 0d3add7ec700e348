import type { Compiled, Focus } from '../compilers/types';
import type { Probe } from '../coverage/types';
import type { Session } from '../session';

const usualTrials = 400;
// Reading one run of an lcov build takes seconds.
const trialsWithSlowProbe = 12;
// A usual trial takes a few hundredths of a second. One wide step keeps the budget from following the machine's load.
const slowTrialSeconds = 2;
const slowTrials = 40;

/** The trials to spend on evidence when the user names no number. */
export function defaultBudget(probe: Probe, failing: Compiled, { subject, oracle }: Focus, session: Session): number {
  if (probe.slow) return trialsWithSlowProbe;
  const usual = subject.budget ?? usualTrials;
  if (failing.process.milliseconds / 1000 + (oracle.verdictSeconds ?? 0) < slowTrialSeconds) return usual;
  session.notes.add(
    `Each trial takes seconds, so the budget was ${slowTrials} trials. --budget ${usual} gives a sharper ranking.`,
  );
  return slowTrials;
}
