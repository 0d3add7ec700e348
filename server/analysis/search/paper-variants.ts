// Implements the other searches of the CompSCAN paper, for comparison.
import type { Random } from '../../base/random';
import { StepSearch, type SearchOptions, type TrySteps } from './step-search';

/** The paper's noDel variant: each step is left out of the whole sequence, and none is deleted. */
export async function testEachStep(steps: readonly number[], trySteps: TrySteps, options: SearchOptions = {}) {
  const search = new StepSearch(steps, options);
  const outcomes = await Promise.all(steps.map((step) => trySteps(search.without([step]))));
  steps.forEach((step, index) => search.decide([step], outcomes[index]!, false));
  return search.result();
}

/** The paper's rand variant: steps are judged, and deleted, in random order. */
export async function pruneAtRandom(
  steps: readonly number[],
  trySteps: TrySteps,
  random: Random,
  options: SearchOptions = {},
) {
  const search = new StepSearch(steps, options);
  for (const step of random.shuffled(steps)) search.decide([step], await trySteps(search.without([step])));
  return search.result();
}
