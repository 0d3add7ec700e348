import * as z from 'zod';

const instructionValue = z.looseObject({
  /** In the IR that was run, from 1. */
  line: z.number(),
  text: z.string(),
  /** What it gave, stored or returned, where it went, or its undefined behaviour. Empty if it has none of these. */
  value: z.string(),
  /** How often it ran, if more than once. `value` is then its last. */
  times: z.number().optional(),
});

/** An input on which IR behaves differently after a change, with the values of both sides. */
export const wrongRun = z.looseObject({
  /** `@name` */
  function: z.string(),
  /** Completes "@name …": "returns 1 instead of 0". */
  problem: z.string(),
  /** Arguments, then the bounds of objects, then memory and the results of unknown calls. */
  inputs: z.array(z.looseObject({ name: z.string(), type: z.string(), value: z.string() })),
  before: z.array(instructionValue),
  after: z.array(instructionValue),
  /** Where the values first part, with their values at that moment. A side is absent if it has no such instruction. */
  parting: z.looseObject({ before: instructionValue.optional(), after: instructionValue.optional() }),
});

export type InstructionValue = z.infer<typeof instructionValue>;
export type WrongRun = z.infer<typeof wrongRun>;
