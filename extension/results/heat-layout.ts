// Decides which lines of a file are coloured, and how strongly.
import type { LineMap } from './line-map';
import { heatLevel, type HeatLevel, type Suspect } from './ranking';

/**
 * The heat of a file, by its lines as they are now. The best three suspects are coloured whole, and the others only
 * at their deciding lines. Where they overlap, a line takes the best, since backgrounds would add up.
 */
export function layOutHeat(hot: Suspect[], now: LineMap, lineCount: number) {
  const heated = new Map<number, { level: HeatLevel; suspect: Suspect }>();
  for (const suspect of hot) {
    const level = heatLevel(suspect.shownRank);
    const shown = level === 4 ? suspect.heatLines : level === 3 ? conditionLines(suspect) : [];
    for (const line of [suspect.line, ...shown].map(now)) {
      if (line !== undefined && line <= lineCount && !heated.has(line)) heated.set(line, { level, suspect });
    }
  }
  return heated;
}

/** A condition may go on over the heat lines that directly follow its first. */
function conditionLines({ line, condition, heatLines }: Suspect): number[] {
  return condition ? heatLines.filter((each) => each >= line).filter((each, offset) => each === line + offset) : [];
}
