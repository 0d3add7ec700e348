import type { Observations } from './observations';
import type { Span } from './spans';

// A block with less of its span's best score is only near the suspect.
const heatedShare = 0.5;

/** Where to put a span's label and its colour. It never changes a score. */
export function decidingLines({ locations, flips = [] }: Observations, scores: Float64Array) {
  const outcomes = new Map(flips.map(({ block, outcome }) => [block, outcome]));
  return ({ blocks }: Span) => {
    const hot = blocks.filter((block) => scores[block]! >= heatedShare * scores[blocks[0]!]!);
    const cures = blocks.filter((block) => outcomes.get(block) === 'pass');
    const branches = hot.filter((block) => locations[block]!.branchLine && outcomes.get(block) !== 'fail');
    const deciding = locations[cures[0] ?? branches[0] ?? blocks[0]!]!;
    // The statements that lead up to a curing branch share its block, and not its blame.
    const heated = (cures.length > 0 ? cures : hot).flatMap((block) => {
      const { line, endLine, branchLine } = locations[block]!;
      if (cures.length > 0) return [branchLine ?? endLine];
      return Array.from({ length: endLine - line + 1 }, (_, offset) => line + offset);
    });
    return {
      decidingLine: deciding.branchLine ?? deciding.line,
      heatLines: [...new Set(heated)].sort((a, b) => a - b),
    };
  };
}
