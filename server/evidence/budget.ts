import type { Compiled, Oracle } from '../compilers/types';
import type { Probe } from '../coverage/types';
import type { Session } from '../engine/session';

const usualTrials = 300;
// Reading one run of an lcov build takes seconds.
const trialsWithSlowProbe = 12;
// A usual trial takes a few hundredths of a second. One wide step keeps the budget from following the machine's load.
const slowTrialSeconds = 2;
const slowTrials = 40;

/** The trials to spend on evidence when the user names no number. */
export function defaultBudget(probe: Probe, failing: Compiled, oracle: Oracle, session: Session): number {
  if (probe.slow) return trialsWithSlowProbe;
  if (failing.process.milliseconds / 1000 + (oracle.verdictSeconds ?? 0) < slowTrialSeconds) return usualTrials;
  session.notes.add(
    `Each trial takes seconds, so the budget was ${slowTrials} trials. --budget ${usualTrials} gives a sharper ranking.`,
  );
  return slowTrials;
}
