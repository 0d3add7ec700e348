// Makes small edits of IR and MIR.
import type { Component } from '../../analysis/component';
import { smallEdits } from '../../ir/edits';
import { machineInstructions } from '../../ir/mir';

export const irWitnesses: Component['ir']['smallEdits'] = (input, count, random) =>
  smallEdits(input, count, random).map(({ description, text }) => ({ description, variant: { input: text } }));

export const mirWitnesses: Component['ir']['smallEdits'] = (input, count, random) => {
  const lines = input.split('\n');
  return random
    .shuffled(machineInstructions(lines))
    .slice(0, count)
    .map((index) => ({
      description: `Removed ${lines[index]!.trim()}`,
      variant: { input: lines.toSpliced(index, 1).join('\n') },
    }));
};
