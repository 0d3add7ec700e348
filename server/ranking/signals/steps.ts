import type { Signal } from './signal';

/** The paper's coverage difference, for the guilty step alone: the others only prepare its input. */
export const guiltyStep: Signal = ({ differences = [] }) => {
  const guilty = differences.find((step) => step.guilty);
  if (!guilty) return undefined;
  return {
    values: guilty.blocks,
    reason(block) {
      if (guilty.blocks[block]) return `runs as part of ${guilty.name}, the guilty step`;
      const preparing = differences.find(({ blocks }) => blocks[block]);
      return preparing && `runs as part of ${preparing.name}, which prepares the input`;
    },
  };
};

export const guiltyEvent: Signal = ({ event }) =>
  event && {
    values: event.ran,
    reason: (block) =>
      event.fresh[block]
        ? `first runs in event ${event.number} of ${event.counter}, which brings the failure`
        : undefined,
  };
