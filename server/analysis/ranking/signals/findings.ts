// Ranking signals from the first thing that the compiler believed or built wrongly.

import { decides } from './code';
import { Mark, Signal } from './signal';
import { callSites, nearGuiltyCalls } from './stacks';

/** The fault of an analysis lies in the code that computed its innermost false answer. */
export const falseAnswer: Signal = (observations) => {
  const parts = observations.falseAnswer;
  if (!parts) return undefined;
  const values = parts.map((part, block) => (decides(observations, block) ? part : 0));
  return { values, reason: (block) => (values[block] ? 'helps to compute the false answer' : undefined) };
};

export const brokenInvariant: Signal = (observations) => {
  const { breakers } = observations;
  const reasons: Mark['reasons'] = [
    'on the stack that breaks an invariant',
    'this function helps to break an invariant',
  ];
  return breakers && nearGuiltyCalls(observations, callSites(observations, breakers, reasons));
};

export const heldObject: Signal = (observations) => {
  const { makers } = observations;
  const reasons: Mark['reasons'] = [
    'makes or changes what the crash works on',
    'this function makes or changes what the crash works on',
  ];
  return makers && nearGuiltyCalls(observations, callSites(observations, makers, reasons));
};
