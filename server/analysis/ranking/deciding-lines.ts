import type { Observations } from './observations';
import type { Span } from './spans';

// A block with less of its span's best score is only near the suspect.
const heatedShare = 0.5;

/** Where to put a span's label and its colour. It never changes a score. */
export function decidingLines({ locations, flips = [] }: Observations, scores: Float64Array) {
  const outcomes = new Map(flips.map(({ block, outcome }) => [block, outcome]));
  const branchOf = (block: number) => locations[block]!.branchLine ?? locations[block]!.endLine;
  return (span: Span) => {
    const { blocks } = span;
    const isInside = (line: number) => line >= span.line && line <= span.endLine;
    const hot = blocks.filter((block) => scores[block]! >= heatedShare * scores[blocks[0]!]!);
    const hotLines = hot
      .flatMap((block) => {
        const { line, endLine } = locations[block]!;
        return Array.from({ length: endLine - line + 1 }, (_, offset) => line + offset);
      })
      .filter(isInside);
    const branchesOf = (chosen: number[]) => chosen.map(branchOf).filter(isInside);
    const cures = branchesOf(blocks.filter((block) => outcomes.get(block) === 'pass'));
    const branches = branchesOf(hot.filter((block) => locations[block]!.branchLine && outcomes.get(block) !== 'fail'));
    return {
      decidingLine: cures[0] ?? branches[0] ?? hotLines[0]!,
      // The statements that lead up to a curing branch share its block, and not its blame.
      heatLines: [...new Set(cures.length > 0 ? cures : hotLines)].sort((a, b) => a - b),
    };
  };
}
