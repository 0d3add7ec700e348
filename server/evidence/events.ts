import { firstFailing } from '../search/first-failing';
import type { EvidenceSource } from './investigation';

// One bisection takes about this many trials.
const trialsPerCounter = 12;

/** Narrows the failure to one run of a pass, and then to one event of a debug counter within it. */
export const events: EvidenceSource = {
  stage: 'Narrowing to one event',
  async gather(investigation) {
    const { stage, judge } = investigation.focus;
    if (investigation.budget < trialsPerCounter || investigation.probe.slow) return;
    const { blockLimit } = investigation.measuring;

    for (const { counter, count: most } of (await stage.counters()).toReversed()) {
      if (investigation.budget < trialsPerCounter) return;
      const outcomes = new Map<number, string>();
      const outcomeAt = async (count: number) => {
        if (!outcomes.has(count)) {
          investigation.budget--;
          outcomes.set(
            count,
            (await judge.trial(stage, { eventLimit: { counter, count }, probe: { blockLimit } })).outcome,
          );
        }
        return outcomes.get(count);
      };
      // A failure that is there with no event at all has nothing to do with this counter.
      if ((await outcomeAt(0)) !== 'pass') continue;
      const number = await firstFailing(most, async (count) => (await outcomeAt(count)) === 'fail');
      // A hang needs endless events, and no one of them brings it.
      if (judge.failure.kind === 'hang' && number > 1000) continue;

      const measure = (count: number) =>
        stage.compile({ eventLimit: { counter, count }, probe: investigation.measuring });
      const [before, after] = await Promise.all([measure(number - 1), measure(number)]);
      if (!before.coverage || !after.coverage) continue;
      const [earlier, later] = [investigation.countsIn(before.coverage), investigation.countsIn(after.coverage)];
      const ran = Uint8Array.from(later, (count, index) => Number(count > earlier[index]!));
      const fresh = ran.map((flag, index) => (earlier[index] === 0 ? flag : 0));
      investigation.observations.event = { counter, number, ran, fresh };
      return;
    }
  },
};
