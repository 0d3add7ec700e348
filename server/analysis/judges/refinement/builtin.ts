// Checks refinement with the built-in interpreter.
import { setImmediate } from 'node:timers/promises';
import {
  findCounterexample,
  guarded,
  invalidIr,
  sentenceOf,
  textOf,
  type SearchOptions,
} from '../../../ir/interpreter';
import type { Refinement, RefinementChecker } from './checker';

/** Steps for a trial, which has the known counterexample to start from. */
const trialBudget = { least: 12_000, most: 150_000 };

const noVerdictOn = (what: string): Refinement => ({
  result: 'unknown',
  why: `the built-in judge has no verdict on ${what}`,
});

/** Runs both sides on many inputs. It is bounded by steps, so that its answers never depend on the machine's load. */
export function builtinChecker(settled: SearchOptions = {}): RefinementChecker {
  return {
    async check(source, target, _seconds, given): Promise<Refinement> {
      // Processes that have ended are served, and new ones started, before the thread is taken.
      await setImmediate();
      const options = { ...settled, ...given };
      const found = findCounterexample(source, target, options);
      if (found.result === 'no verdict') return noVerdictOn(found.why);
      if (found.result === 'nothing found') {
        if (found.inputs === 0)
          return { result: 'correct', proved: false, why: 'the passes change the code of no function' };
        const inputs = found.inputs === 1 ? '1 input' : `${found.inputs.toLocaleString('en')} inputs`;
        return {
          result: 'correct',
          proved: false,
          why: `the built-in judge found no counterexample on ${inputs}, which is no proof`,
        };
      }
      const explained = guarded(() => found.explain(settled.known === undefined));
      if (!explained) return noVerdictOn(invalidIr);
      const { run, known } = explained;
      const budget = Math.min(trialBudget.most, Math.max(trialBudget.least, 2 * found.steps));
      const rechecker = builtinChecker({
        scope: options.scope,
        rules: options.rules,
        known: [known, found.known],
        budget,
      });
      return {
        result: 'wrong',
        summary: `${sentenceOf(run)}.`,
        function: run.function.slice(1),
        counterexample: textOf(run),
        run,
        input: known,
        rechecker,
      };
    },
  };
}
