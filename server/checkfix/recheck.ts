import type { Case } from '../case';
import { openChain } from '../case/open';
import { isMeasurable, type Compilation } from '../compilers/types';
import { exploreWitnesses } from '../evidence/witnesses';
import type { Judge, Verdict } from '../judges/judge';
import { FaultlineError } from '../protocol/errors';
import type { FixResult, Host, IsolateRequest } from '../protocol/operations';
import { Random } from '../search/random';
import type { Toolchain } from '../toolchain/types';
import { findSteps } from '../engine/find-steps';
import { reproduce } from '../engine/reproduce';
import { withSession, type Session } from '../session';

export interface Recheck extends Required<Pick<FixResult, 'reproducer' | 'witnesses' | 'notes'>> {
  guiltySteps: string[];
  /** Relative to the source root. */
  testDirectories: string[];
}

const witnessTrials = 60;

/** Finds the failure and its failing witnesses with the tools from before an edit, and tries them with those after. */
export function recheck(
  request: Case & Pick<IsolateRequest, 'seed' | 'budget'>,
  { before, after }: { before: Toolchain; after: Toolchain },
  host: Host,
): Promise<Recheck> {
  return withSession(request, host, async (session) => {
    const original = await unlessCorrect(reproduce(request.candidates, session, before));
    if (!original) {
      const now = await unlessCorrect(reproduce(request.candidates, session, after));
      if (!now) session.notes.add('The reproducer did not fail before the edit either.');
      const reproducer = { passes: !now, summary: now?.judge.failure.summary ?? 'The reproducer passes.' };
      const witnesses = { total: 0, stillFailing: [] };
      return { reproducer, witnesses, guiltySteps: [], testDirectories: [], notes: [...session.notes] };
    }

    const { focus } = await findSteps(original, session);
    host.progress({ stage: 'Rerunning the reproducer' });
    const edited = await openChain(original.reproducer, original.args, after, session);
    const verdict = await verdictAfterEdit(edited.whole, original.judge, request, session, after);

    host.progress({ stage: 'Rerunning the failing witnesses' });
    const random = new Random(request.seed ?? 0);
    const stage = isMeasurable(focus.stage) ? focus.stage : undefined;
    const trials = Math.min(request.budget ?? Infinity, witnessTrials);
    const witnesses = stage ? await exploreWitnesses({ ...focus, stage }, trials, {}, random, session) : [];
    const failing = witnesses.filter(({ outcome }) => outcome === 'fail');
    const narrowed = await focus.stage.withToolchain(after);
    const outcomes = await session.runner.map(failing, async ({ variant }) => {
      const { outcome, compiled } = await focus.judge.trial(narrowed, variant);
      // Another crash is no fix either.
      return outcome === 'fail' || compiled.crash !== undefined;
    });
    const stillFailing = failing
      .filter((_, index) => outcomes[index])
      .map(({ description, variant }) => ({ description, text: variant.input ?? focus.stage.input }));

    return {
      reproducer: { passes: verdict.outcome === 'pass', summary: verdict.summary },
      witnesses: { total: failing.length, stillFailing },
      guiltySteps: original.chain.whole.steps.filter(({ id }) => focus.guilty.includes(id)).map(({ name }) => name),
      testDirectories: (await stage?.regressionTests(focus.guilty)?.directories?.()) ?? [],
      notes: [...session.notes],
    };
  });
}

async function verdictAfterEdit(
  compilation: Compilation,
  judge: Judge,
  request: Case,
  session: Session,
  after: Toolchain,
): Promise<Verdict> {
  const { outcome, summary, compiled } = await judge.trial(compilation, { timeoutSeconds: session.timeoutSeconds });
  if (outcome !== 'other' || compiled.output === undefined) return { outcome, summary };
  // The compile went through, and the judge had no verdict. A fresh look has the full time, or says why it has none.
  const now = await unlessCorrect(reproduce(request.candidates, session, after));
  return now
    ? { outcome: 'fail', summary: now.judge.failure.summary }
    : { outcome: 'pass', summary: 'The reproducer passes.' };
}

async function unlessCorrect<T>(reproduction: Promise<T>): Promise<T | undefined> {
  try {
    return await reproduction;
  } catch (error) {
    if (error instanceof FaultlineError && error.kind === 'not-reproduced') return undefined;
    throw error;
  }
}
