// Measures what ran up to the wrong change.
import type { IrEvent } from '../../toolchain/coverage/origin-log';
import type { Focus } from '../search/focus';
import type { EvidenceSource, MeasurableFocus } from './investigation';

const framesToMatch = 5;

/**
 * What ran up to the change that the explanation blames. The change is found again by its origin, as the input may have
 * been reduced since.
 */
export const wrongChange: EvidenceSource = {
  stage: 'Following the wrong change',
  async gather(investigation) {
    const { stage, wrongChange: change, origin: known } = investigation.focus;
    const origin = known ?? (await traced(investigation.focus));
    const upToIt =
      origin && (await stage.compile({ ...origin.upToIt, probe: { ...origin.upToIt.probe, coverage: true } })).coverage;
    if (!origin || !upToIt?.timing) return;
    const stack = investigation.observed(origin.frames);
    const lastBefore = investigation.byBlock(upToIt.blocks, upToIt.timing.last);
    investigation.observations.wrongChange = { stack, lastBefore, bringsPoison: change?.bringsPoison === true };
    if (known) investigation.observations.rejectedOrigin = stack;
  },
};

async function traced({ stage, wrongChange: change }: MeasurableFocus): Promise<Focus['origin']> {
  if (!change?.origin.length || stage.generatesCode) return undefined;
  const places = change.origin.slice(0, framesToMatch);
  const isWrong = ({ frames }: IrEvent) =>
    places.every(({ path, line }) => frames.some((frame) => frame.line === line && frame.path === path));
  const event = (await stage.compile({ probe: { origins: true } })).origins?.events.findLast(isWrong);
  return event && { frames: event.frames, upToIt: { probe: { blockLimit: event.time } } };
}
