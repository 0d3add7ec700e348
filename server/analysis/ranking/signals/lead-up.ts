// The ranking signal for code that runs just before the failure.
import { decides } from './code';
import { recency, type Signal } from './signal';
import { failedCheckTime } from './verifier';

// Code that runs only afterwards may be at fault all the same, as when it fails to mend the change.
const onlyAfter = -0.7;

/** The compiler decides on a mistake shortly before it makes the wrong change, or crashes. */
export const leadUp: Signal = (observations) => {
  const { kind, wrongChange, timing } = observations;
  const isStopped = kind !== 'miscompilation' && failedCheckTime(observations) === undefined;
  const times = wrongChange?.lastBefore ?? (isStopped ? timing?.last : undefined);
  if (!times) return undefined;
  const values = recency(times, (block) => times[block]! > 0 && decides(observations, block));
  times.forEach((time, block) => time === 0 && (values[block] = onlyAfter));
  const moment = wrongChange ? 'the wrong change' : `the ${kind}`;
  return {
    values,
    reason: (block) => (values[block]! >= 0.5 && kind !== 'hang' ? `runs just before ${moment}` : undefined),
  };
};
