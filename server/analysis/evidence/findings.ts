// Turns the findings of the explanation into evidence.

import { EvidenceSource } from './investigation';

export const findings: EvidenceSource = {
  stage: 'Following the first wrong fact',
  async gather(investigation) {
    const { stage, clues: { falseAnswer, breakers, makers } = {} } = investigation.focus;
    const { observations } = investigation;
    observations.breakers = breakers?.map((frames) => investigation.observed(frames));
    observations.makers = makers?.map((frames) => investigation.observed(frames));
    if (!falseAnswer) return;
    const { upToIt, since } = falseAnswer;
    const { coverage } = await stage.compile({ ...upToIt, probe: { ...upToIt.probe, coverage: true } });
    if (!coverage?.timing) return;
    observations.falseAnswer = investigation
      .byBlock(coverage.blocks, coverage.timing.last)
      .map((time) => (time > since ? time : 0));
  },
};
