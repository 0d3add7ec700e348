// Measures what ran up to the wrong change.
import type { IrEvent } from '../../toolchain/coverage/origin-log';
import type { EvidenceSource } from './investigation';

const framesToMatch = 5;

/**
 * What ran up to the change that the explanation blames. The change is found again by its origin, as the input may have
 * been reduced since.
 */
export const wrongChange: EvidenceSource = {
  stage: 'Following the wrong change',
  async gather(investigation) {
    const { stage, wrongChange: change } = investigation.focus;
    if (!change?.origin.length) return;
    const places = change.origin.slice(0, framesToMatch);
    const isWrong = ({ frames }: IrEvent) =>
      places.every(({ path, line }) => frames.some((frame) => frame.line === line && frame.path === path));
    const event = (await stage.compile({ probe: { origins: true } })).origins?.events.findLast(isWrong);
    const upToIt = event && (await stage.compile({ probe: { coverage: true, blockLimit: event.time } })).coverage;
    if (!upToIt?.timing) return;
    investigation.observations.wrongChange = {
      stack: investigation.observed(event!.frames),
      lastBefore: investigation.byBlock(upToIt.blocks, upToIt.timing.last),
      bringsPoison: change.bringsPoison === true,
    };
  },
};
