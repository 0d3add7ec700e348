import { passRunCounter, passRuns } from '../compilers/llvm/counters';
import { OptSubject } from '../compilers/llvm/opt-subject';
import type { Focus } from '../compilers/types';
import type { FoundSteps } from '../engine/find-steps';
import type { Session } from '../engine/session';
import { checkRefinement, findAliveTv } from '../oracles/alive-tv';
import { withoutAliasTypes } from './ir-text';
import { aliveOracle, judgesByProgram } from './judges';

const mostPassRuns = 300;
const aliveSecondsPerRun = 2;

/**
 * The pass after which a program misbehaves may only expose IR that an earlier one made undefined, and a test of the
 * later pass would show no bug. So unless Alive2 names the wrong pass, the test starts from the user's own IR.
 */
export async function soundFocus({ trials, search, focus }: FoundSteps, session: Session): Promise<Focus> {
  const { subject } = trials;
  if (!judgesByProgram(focus.oracle) || !(subject instanceof OptSubject)) return focus;
  const shortest = subject.on(subject.input, search.kept);
  const proven = findAliveTv(session) ? await firstWrongRun(shortest, session) : undefined;
  return proven ?? { ...focus, subject: shortest };
}

/** Follows the module from one pass run to the next, which under the inliner is not the order of the steps. */
async function firstWrongRun(shortest: OptSubject, session: Session): Promise<Focus | undefined> {
  const after = (count: number) => shortest.compile({ eventLimit: { counter: passRunCounter, count } });
  const runs = Math.min(passRuns(await after(-1)).length, mostPassRuns);

  let before: string | undefined;
  for (let count = 0; count <= runs; count++) {
    session.host.progress({ stage: 'Asking Alive2 about each pass run', fraction: count / (runs + 1) });
    const { output } = await after(count);
    if (output === undefined) break;
    const current = withoutAliasTypes(output);
    if (before !== undefined && before !== current) {
      const { result } = await checkRefinement(before, current, aliveSecondsPerRun, session);
      const found = result === 'wrong' ? await wrongStepOn(before, shortest, session) : undefined;
      if (found) return found;
    }
    before = current;
  }
  return undefined;
}

/** A step that is wrong by itself on this IR. That rules out false alarms from inlining or from the lost metadata. */
async function wrongStepOn(ir: string, subject: OptSubject, session: Session): Promise<Focus | undefined> {
  for (const { id } of subject.steps) {
    const alone = subject.on(ir, [id]);
    const oracle = await aliveOracle(alone, session);
    if (oracle) return { guilty: [id], subject: alone, oracle };
  }
  return undefined;
}
