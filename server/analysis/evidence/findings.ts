// Turns the findings of the explanation into evidence.
import { valuesOf } from '../ranking/signals/signal';

import { EvidenceSource } from './investigation';

export const findings: EvidenceSource = {
  stage: 'Following the first wrong fact',
  async gather(investigation) {
    const { stage, clues: { falseAnswer, breakers, makers } = {} } = investigation.focus;
    const { observations } = investigation;
    observations.breakers = breakers?.map((frames) => investigation.observed(frames));
    observations.makers = makers?.map((frames) => investigation.observed(frames));
    if (!falseAnswer) return;
    const { upToIt, since, path } = falseAnswer;
    const { coverage } = await stage.compile({ ...upToIt, probe: { ...upToIt.probe, coverage: true } });
    if (!coverage?.timing) return;
    const times = investigation.byBlock(coverage.blocks, coverage.timing.last);
    // What it asks of other analyses is less likely to be wrong, as many more callers rely on that.
    const share = (block: number) => (observations.locations[block]!.path === path ? 1 : 0.5);
    observations.falseAnswer = valuesOf(times.length, (block) => (times[block]! > since ? share(block) : 0));
  },
};
