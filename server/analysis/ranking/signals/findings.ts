// The ranking signal for the first thing that the compiler believed or built wrongly.
import type { Observations, ObservedStack } from '../observations';
import { decides } from './code';
import { valuesOf, type Mark, type Measured, type Signal } from './signal';
import { callSites, nearGuiltyCalls } from './stacks';

/** The fault of an analysis lies in the code that computed its innermost false answer. */
function falseAnswer(observations: Observations): Measured | undefined {
  const values = observations.falseAnswer?.map((part, block) => (decides(observations, block) ? part : 0));
  return values && { values, reason: (block) => (values[block] ? 'helps to compute the false answer' : undefined) };
}

export const wrongFact: Signal = (observations) => {
  const near = (stacks: ObservedStack[] | undefined, ...reasons: Mark['reasons']) =>
    stacks && nearGuiltyCalls(observations, callSites(observations, stacks, reasons));
  const { breakers, makers, counts } = observations;
  const held = 'makes or changes what the crash works on';
  const found = [
    falseAnswer(observations),
    near(breakers, 'on the stack that breaks an invariant', 'this function helps to break an invariant'),
    near(makers, held, `this function ${held}`),
  ].filter((it) => it !== undefined);
  if (found.length === 0) return undefined;
  return {
    values: valuesOf(counts.length, (block) => Math.max(...found.map(({ values }) => values[block]!))),
    reason: (block, span) => found.map(({ reason }) => reason?.(block, span)).find(Boolean),
  };
};
