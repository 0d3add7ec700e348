// Reads evidence from the compiler's stacks.
import type { EvidenceSource } from './investigation';

/** Where the compiler was when it crashed, or while it hung. */
export const stacks: EvidenceSource = {
  stage: 'Reading the stacks',
  async gather(investigation) {
    const { failing, observations } = investigation;
    const final = { frames: failing.finalStack() };
    const samples = { crash: [final], hang: failing.sampled(), miscompilation: [] }[observations.kind];
    observations.stacks = samples.map(({ frames }) => investigation.observed(frames));
  },
};
