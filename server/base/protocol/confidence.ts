import * as z from 'zod';

const chance = z.number().min(0).max(1);

/** The chance that the fix belongs in the first ranked function, and in one of the first five. */
export const confidence = z.looseObject({ firstFunction: chance, firstFive: chance });

export type Confidence = z.infer<typeof confidence>;

/** More likely than not, the fault lies outside the first five functions. */
export const isFlat = ({ confidence }: { confidence?: Confidence }) => !!confidence && confidence.firstFive < 0.5;

/** Undefined for a report that has no chances: an older one, one with no heat, or one of the paper's rankers. */
export function confidenceSentence(report: { confidence?: Confidence }): string | undefined {
  if (!report.confidence) return undefined;
  const percent = (value: number) => `${Math.round(100 * value)}%`;
  const { firstFunction, firstFive } = report.confidence;
  const chances = `${percent(firstFunction)} for the first function, and ${percent(firstFive)} for the first five`;
  return isFlat(report)
    ? `The ranking is flat: no function stands out. The chance of holding the fault is ${chances}.`
    : `The chance of holding the fault is ${chances}.`;
}
