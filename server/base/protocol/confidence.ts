// The schema of a ranking's chances of being right.
import * as z from 'zod';

const chance = z.number().min(0).max(1);

/** The chance that the fix belongs in the first ranked function, and in one of the first five. */
export const confidence = z.looseObject({ firstFunction: chance, firstFive: chance });

export type Confidence = z.infer<typeof confidence>;
