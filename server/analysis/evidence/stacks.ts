// Reads evidence from the compiler's stacks.
import type { EvidenceSource } from './investigation';

/** Where the compiler was when it crashed, while it hung, and whenever it changed the code. */
export const stacks: EvidenceSource = {
  stage: 'Reading the stacks',
  async gather(investigation) {
    const { failing, observations } = investigation;
    const final = { frames: failing.finalStack() };
    const samples = { crash: [final], hang: failing.sampled(), miscompilation: [] }[observations.kind];
    observations.stacks = samples.map(({ frames }) => investigation.observed(frames));
    observations.changes = failing.watched().map(({ frames }) => investigation.observed(frames));
  },
};
