// The schema of a counterexample that the IR interpreter found.
import * as z from 'zod';

const lane = z.looseObject({ text: z.string(), state: z.enum(['poison', 'maybe-poison', 'undef']).optional() });

const shownValue = z.looseObject({
  value: z.string(),
  /** The scalars that `value` shows. Absent for a single one that is neither poison nor undef. */
  lanes: z.array(lane).optional(),
});

/** `value` is what it gave, stored or returned, where it went, or its undefined behaviour. It may be empty. */
const instructionValue = shownValue.extend({
  /** In the IR that was run, from 1. */
  line: z.number(),
  text: z.string(),
  /** Completes "the instruction …", where it has undefined behaviour. */
  undefinedBehaviour: z.string().optional(),
  /** The block that a conditional branch or a switch went to. */
  successor: z.string().optional(),
  /** How often it ran, if more than once. `value` is then its last. */
  times: z.number().optional(),
});

/** An input on which IR behaves differently after a change, with the values of both sides. */
export const wrongRun = z.looseObject({
  /** `@name` */
  function: z.string(),
  /** Completes "@name …": "returns 1 instead of 0". */
  problem: z.string(),
  kind: z
    .enum(['undefined', 'endless', 'result', 'ending', 'output', 'call', 'no-call', 'argument', 'memory'])
    .optional(),
  /** Completes "The pass makes @name …": "return 1 instead of 0". */
  effect: z.string().optional(),
  /** Whether poison causes the undefined behaviour, or is among the values that differ. */
  involvesPoison: z.boolean().optional(),
  /** Arguments, then the bounds of objects, then memory and the results of unknown calls. */
  inputs: z.array(shownValue.extend({ name: z.string(), type: z.string() })),
  before: z.array(instructionValue),
  after: z.array(instructionValue),
  /** Where the values first differ, with their values at that moment. A side is absent if it has no such instruction. */
  parting: z.looseObject({ before: instructionValue.optional(), after: instructionValue.optional() }),
});

export type Lane = z.infer<typeof lane>;
export type ShownValue = z.infer<typeof shownValue>;
export type InstructionValue = z.infer<typeof instructionValue>;
export type WrongRun = z.infer<typeof wrongRun>;

export const lanesOf = ({ value, lanes }: ShownValue): Lane[] => lanes ?? [{ text: value }];

export const showsPoison = (shown?: ShownValue) =>
  !!shown?.lanes?.some(({ state }) => state === 'poison' || state === 'maybe-poison');
