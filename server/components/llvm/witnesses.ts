import { smallEdits } from '../../ir/edits';
import type { Measurable } from '../../analysis/stages/types';

export const irWitnesses: Measurable['witnesses'] = (input, count, random) =>
  smallEdits(input, count, random).map(({ description, text }) => ({ description, variant: { input: text } }));
