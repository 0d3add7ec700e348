// Decides how sure it is that the compiler is at fault.
import { unless } from '../../base/diagnostics/errors';
import type { Failure } from '../../base/protocol/report';
import type { Judge } from '../judges/judge';
import { checkOptimisedProgram } from '../judges/refinement/programs';
import { refinementJudge } from '../reduce/failure-checks';
import type { Reproduction } from '../reproduce/attempt';
import { blamesProgram, isSuspicion, leavesNoEvidence } from '../rule-out/doubt';
import type { Session } from '../session';
import { chainsOfParts } from '../stages/chain';
import type { Stage } from '../stages/types';
import { findSteps, type FoundSteps } from './find-steps';

type Level = Pick<Failure, 'evidence' | 'counterexample' | 'wrongRun'>;

/** A program's run cannot confirm a failure, so a counterexample for the guilty pass is sought. */
export async function evidenceFor(
  { judge, session }: Reproduction,
  { focus, diagnostics }: FoundSteps,
): Promise<Level> {
  if (judge.confirms) return diagnostics.some(blamesProgram) ? {} : { evidence: 'confirmed' };
  const proof = focus.judge.confirms
    ? focus.judge
    : judge.runsProgram && (await counterexampleFor(focus.stage, session));
  if (proof)
    return { evidence: 'confirmed', counterexample: proof.failure.counterexample, wrongRun: proof.failure.wrongRun };
  return diagnostics.some((it) => leavesNoEvidence(it, session)) ? {} : { evidence: 'likely' };
}

/** On the values that the program really passes, or else on any values. */
async function counterexampleFor(stage: Stage, session: Session): Promise<Judge | undefined> {
  const output = stage.refinable ? (await stage.compile({})).output : undefined;
  if (output === undefined) return undefined;
  const onOwnValues = await checkOptimisedProgram(stage, output, session);
  return 'judge' in onOwnValues ? onOwnValues.judge : refinementJudge(stage, session);
}

/**
 * For a failure with suspicions against its program, or with a right output that was only inferred. It searches for
 * the guilty pass in silence, so that no pass is shown as guilty before there is evidence.
 */
export async function hasEvidence(found: Reproduction): Promise<boolean> {
  const chains = chainsOfParts(found.chain);
  // Only IR has counterexamples.
  if (found.diagnostics.some(isSuspicion) && !chains.some(({ first }) => first.refinable)) return false;
  const host = { ...found.session.host, progress() {} };
  found.session.host.progress({ stage: 'Looking for evidence against the compiler' });
  const steps = await unless(['cannot-judge'], findSteps({ ...found, session: { ...found.session, host } }));
  return steps !== undefined && (await evidenceFor(found, steps)).evidence !== undefined;
}
