import { checkRefinement, findAliveTv, withoutUnsupported } from '../../judges/refinement/alive-tv';
import { refinementOf } from '../../judges/refinement';
import type { Focus } from '../types';
import { passRunCounter, passRuns } from './counters';
import type { OptSubject } from './opt-subject';

const mostPassRuns = 300;
// Enough to catch a wrong fold. What Alive2 cannot settle quickly is left to the program's own verdict.
const aliveSeconds = 1;

/**
 * A pass can make the IR wrong, with a flag that does not hold, say, long before the program shows it. This follows
 * the module from one pass run to the next, which under the inliner is not the order of the steps.
 */
export async function firstWrongPassRun(subject: OptSubject): Promise<Focus | undefined> {
  const { session } = subject.setup;
  if (!findAliveTv(session)) return undefined;
  const after = (count: number) => subject.compile({ eventLimit: { counter: passRunCounter, count } });
  const runs = Math.min(passRuns(await after(-1)).length, mostPassRuns);
  const counts = Array.from({ length: runs + 1 }, (_, count) => count);
  const states = await session.runner.map(counts, async (count) => (await after(count)).output);
  const changes = states.flatMap((before, count) => {
    const next = states[count + 1];
    return before !== undefined && next !== undefined && before !== next ? [{ before, next }] : [];
  });
  const verdicts = await session.runner.map(changes, (it) =>
    checkRefinement(it.before, it.next, aliveSeconds, session),
  );

  for (const { before } of changes.filter((_, index) => verdicts[index]!.result === 'wrong')) {
    // Alive2 does not model passes that look across functions. A true alarm is repeated by one pass on its own.
    for (const { id } of subject.steps.filter(({ nesting }) => nesting.includes('function'))) {
      const alone = subject.on(withoutUnsupported(before), [id]).withoutInliner();
      const { output } = await alone.compile({});
      const detection = output === undefined ? undefined : await refinementOf(alone, output, aliveSeconds, session);
      if (detection && 'oracle' in detection) return { guilty: [id], subject: alone, oracle: detection.oracle };
    }
  }
  return undefined;
}
