// Traces the code that the compiler rejects back to where it was made.
import type { EvidenceSource } from './investigation';

/** Who made the code that the compiler prints as it gives up. */
export const rejectedCode: EvidenceSource = {
  stage: 'Following the rejected code',
  async gather(investigation) {
    const { stage } = investigation.focus;
    const { constructors } = stage.component;
    const { crash } = investigation.failing;
    if (!constructors || !crash || crash.cause === 'signal' || investigation.probe.slow) return;
    const events = (await stage.compile({ probe: { origins: true } })).origins?.events ?? [];
    // Its types are printed too, and a bad operand may be newer than its statement.
    const [newest] = events.toSorted((a, b) => b.time - a.time);
    const frames = newest?.frames.filter((frame) => !constructors.test(frame.function));
    investigation.observations.rejectedOrigin = frames && investigation.observed(frames);
  },
};
