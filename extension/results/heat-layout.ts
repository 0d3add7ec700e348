// Decides which lines of a file are coloured, and how strongly.
import type { LineMap } from './line-map';
import { heatLevel, type HeatLevel, type Suspect } from './ranking';

export interface HeatedLine {
  level: HeatLevel;
  suspect: Suspect;
}

const longestCondition = 8;

// }   } else {   // a comment   ++NumFactor;   LLVM_DEBUG(dbgs() << …
const saysNothing = /^\s*([{}\s;)]*(else\s*\{?)?\s*(\/\/.*)?$|\/\*|\+\+Num[A-Z]\w*;|Num[A-Z]\w*\+\+;|LLVM_DEBUG\()/;

/**
 * The heat of a file, by its lines as they are now. The best three suspects are coloured whole, and the others only
 * where they decide. Where they overlap, a line takes the best, since backgrounds would add up.
 */
export function layOutHeat(hot: Suspect[], now: LineMap, lines: string[]): Map<number, HeatedLine> {
  const heated = new Map<number, HeatedLine>();
  for (const suspect of hot) {
    const level = heatLevel(suspect.shownRank);
    const deciding = now(suspect.line);
    const body = level === 4 ? suspect.heatLines.flatMap((line) => now(line) ?? []) : [];
    const condition = deciding === undefined ? [] : level >= 3 ? wholeCondition(deciding, lines) : [deciding];
    for (const line of [...condition, ...body]) {
      const [text, decides] = [lines[line - 1], line === deciding];
      // A line with a label has to show its heat, whatever it holds.
      if (text === undefined || heated.has(line) || (saysNothing.test(text) && !(decides && level >= 3))) continue;
      heated.set(line, { level, suspect });
    }
  }
  return heated;
}

/** The line, and those after it until its brackets close. */
function wholeCondition(first: number, lines: string[]): number[] {
  const whole: number[] = [];
  let open = 0;
  for (const text of lines.slice(first - 1, first - 1 + longestCondition)) {
    whole.push(first + whole.length);
    const code = text.replace(/"(\\.|[^"\\])*"|'(\\.|[^'\\])'|\/\/.*/g, '');
    open += code.split('(').length - code.split(')').length;
    if (open <= 0) return whole;
  }
  return [first];
}
