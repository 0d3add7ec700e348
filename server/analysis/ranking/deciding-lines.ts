// Chooses the lines of a span that get its label and its colour.
import type { Observations } from './observations';
import type { Span } from './spans';
import { linesOf } from './types';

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
    const hotLines = hot.flatMap((block) => linesOf(locations[block]!)).filter(isInside);
    const branchesOf = (chosen: number[]) => chosen.map(branchOf).filter(isInside);
    const decisive = branchesOf(blocks.filter((block) => outcomes.get(block) === 'pass'));
    const branches = branchesOf(hot.filter((block) => locations[block]!.branchLine && outcomes.get(block) !== 'fail'));
    return {
      decidingLine: decisive[0] ?? branches[0] ?? hotLines[0]!,
      // The statements that lead up to a decisive branch share its block, and not its blame.
      heatLines: [...new Set(decisive.length > 0 ? decisive : hotLines)].sort((a, b) => a - b),
    };
  };
}
