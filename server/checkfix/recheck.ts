import { compilerNamed } from '../compilers';
import type { Oracle, Subject, Verdict } from '../compilers/types';
import { exploreWitnesses } from '../evidence/witnesses';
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
  request: IsolateRequest,
  { before, after }: { before: Toolchain; after: Toolchain },
  host: Host,
): Promise<Recheck> {
  return withSession(request, host, async (session) => {
    const original = await unlessCorrect(reproduce(request, session, before));
    if (!original) {
      const now = await unlessCorrect(reproduce(request, session, after));
      if (!now) session.notes.add('The reproducer did not fail before the edit either.');
      const reproducer = { passes: !now, summary: now?.oracle.failure.summary ?? 'The reproducer passes.' };
      const witnesses = { total: 0, stillFailing: [] };
      return { reproducer, witnesses, guiltySteps: [], testDirectories: [], notes: [...session.notes] };
    }

    const { focus } = await findSteps(original, session);
    host.progress({ stage: 'Rerunning the reproducer' });
    const edited = await compilerNamed(original.reproducer.compiler).open(
      original.reproducer,
      original.args,
      after,
      session,
    );
    const verdict = await verdictAfterEdit(edited, original.oracle, request, session, after);

    host.progress({ stage: 'Rerunning the failing witnesses' });
    const random = new Random(request.seed ?? 0);
    const witnesses = await exploreWitnesses(
      focus,
      Math.min(request.budget ?? Infinity, witnessTrials),
      {},
      random,
      session,
    );
    const failing = witnesses.filter(({ outcome }) => outcome === 'fail');
    const narrowed = (await focus.subject.withToolchain?.(after)) ?? edited;
    const outcomes = await session.runner.map(failing, async ({ variant }) => {
      const { outcome, compiled } = await focus.oracle.trial(narrowed, variant);
      // Another crash is no fix either.
      return outcome === 'fail' || compiled.crash !== undefined;
    });
    const stillFailing = failing
      .filter((_, index) => outcomes[index])
      .map(({ description, variant }) => ({ description, text: variant.input ?? focus.subject.input }));

    return {
      reproducer: { passes: verdict.outcome === 'pass', summary: verdict.summary },
      witnesses: { total: failing.length, stillFailing },
      guiltySteps: original.subject.steps.filter(({ id }) => focus.guilty.includes(id)).map(({ name }) => name),
      testDirectories: (await focus.subject.regressionTests(focus.guilty)?.directories?.()) ?? [],
      notes: [...session.notes],
    };
  });
}

async function verdictAfterEdit(
  subject: Subject,
  oracle: Oracle,
  request: IsolateRequest,
  session: Session,
  after: Toolchain,
): Promise<Verdict> {
  const { outcome, summary, compiled } = await oracle.trial(subject, { timeoutSeconds: session.timeoutSeconds });
  if (outcome !== 'other' || compiled.output === undefined) return { outcome, summary };
  // The compile went through, and the oracle had no verdict. A fresh look has the full time, or says why it has none.
  const now = await unlessCorrect(reproduce(request, session, after));
  return now
    ? { outcome: 'fail', summary: now.oracle.failure.summary }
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
