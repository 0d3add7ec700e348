// Finds the first run of a pass whose output does not refine its input.
import { refinementChecker, refinementOf } from '../../analysis/judges/refinement';
import type { Focus } from '../../analysis/search/focus';
import { passRunCounter, passRuns } from '../llvm/counters';
import type { OptStage } from './stage';

const mostPassRuns = 300;
// Enough to catch a wrong fold. What cannot be settled quickly is left to the program's own verdict.
const secondsPerCheck = 1;
const effort = { scope: 'all', budget: 40_000 } as const;

/**
 * A pass can make the IR wrong, with a flag that does not hold, say, long before the program shows it. This follows
 * the module from one pass run to the next, which under the inliner is not the order of the steps.
 */
export async function firstWrongPassRun(stage: OptStage): Promise<Focus | undefined> {
  const { session } = stage.setup;
  const checker = refinementChecker(session);
  const after = (count: number) => stage.compile({ eventLimit: { counter: passRunCounter, count } });
  const runs = Math.min(passRuns(await after(-1)).length, mostPassRuns);
  const counts = Array.from({ length: runs + 1 }, (_, count) => count);
  const states = await session.runner.map(counts, async (count) => (await after(count)).output);
  const changes = states.flatMap((before, count) => {
    const next = states[count + 1];
    return before !== undefined && next !== undefined && before !== next ? [{ before, next }] : [];
  });
  const verdicts = await session.runner.map(changes, (it) =>
    checker.check(it.before, it.next, secondsPerCheck, { ...effort, rules: stage.rules }),
  );

  for (const [index, found] of verdicts.entries()) {
    if (found.result !== 'wrong') continue;
    // A pass that looks across functions may change one for its callers. A true alarm is repeated by one pass on its own.
    for (const { id } of stage.steps.filter(({ nesting }) => nesting.includes('function'))) {
      const alone = stage.on(changes[index]!.before, [id]).withoutInliner();
      const { output } = await alone.compile({});
      const diagnosis =
        output === undefined ? undefined : await refinementOf(alone, output, secondsPerCheck, session, effort);
      if (diagnosis && 'judge' in diagnosis) return { guilty: [id], stage: alone, judge: diagnosis.judge };
    }
  }
  return undefined;
}
