// Judges output by running the program and comparing it with a reference.
import once from 'lodash-es/once';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { diagnostic } from '../../../base/diagnostics';
import { describeEnd, succeeded } from '../../../base/process/runner';
import { attempt } from '../../../base/storage/files';
import { memoByText } from '../../../base/storage/memo';
import { withBuildError } from '../../stages/build-errors';
import type { Compilation } from '../../stages/types';
import { newlyDenied, passed, ruleOutSandbox } from '../confinement';
import { outputJudge, type Diagnose, type Verdict } from '../judge';
import { faultOf, interpreted } from '../refinement/programs';
import {
  describeDifference,
  differsInNanSigns,
  expectationOf,
  invisibleDifference,
  matches,
  transcript,
} from './behaviour';
import { isForAnotherProcessor, needsRunner, referenceOf } from './reference';
import { mayRunPrograms, runProgram } from './run';

/** Enough for a reduced test, in which an edit most easily brings poison. */
const stepsForEditedProgram = 100_000;

/** Wrong code shows as a program that prints, exits or terminates otherwise than it should. */
export const detectWrongBehaviour: Diagnose = async (compilation, { output }, session) => {
  const { program } = compilation;
  if (!program || output === undefined) return undefined;
  if (!mayRunPrograms(session)) return { cannotJudge: diagnostic('programs-not-allowed') };
  const seconds = session.timeoutSeconds;
  const [reference, { path: executable, said }] = await Promise.all([
    referenceOf(program, session),
    withBuildError(() => program.link(output), session),
  ]);
  if ('cannotJudge' in reference) return reference;
  if (!executable) return { cannotJudge: diagnostic('program-does-not-link', { said }) };
  const actual = await runProgram(executable, session, { seconds });
  const { expected } = reference;
  if (matches(actual, expected)) {
    const { expectedStdout, reference: flags } = session.judging;
    const same = expectedStdout
      ? 'prints the expected output'
      : `prints and exits as its ${flags ? 'reference' : 'unoptimised'} build does`;
    const ending = actual.signal ? `${describeEnd(actual)}, and so does its reference` : same;
    return { ...passed(`the program ${ending}`, actual.denied, session), behaviour: expectationOf(actual) };
  }
  if (!succeeded(actual) && isForAnotherProcessor(executable, session)) return needsRunner;
  const deniedToRightReference = async () => {
    const built = await program.reference();
    const run = built ? await runProgram(built, session, { seconds }) : undefined;
    return run && matches(run, expected) ? run.denied : undefined;
  };
  const confined = await ruleOutSandbox(actual.denied, deniedToRightReference, session);
  if ('cannotJudge' in confined) return confined;
  if (actual.stopped === 'time' && reference.milliseconds > (seconds * 1000) / 4) {
    return { cannotJudge: diagnostic('reference-is-slow') };
  }
  const behaviour = expectationOf(actual);
  const invisible =
    session.judging.expectedStdout && !actual.signal && invisibleDifference(behaviour.stdout, expected.stdout);
  const harmless = invisible || (differsInNanSigns(behaviour, expected) && diagnostic('nan-sign'));
  if (harmless && !session.judging.anyway) return { cannotJudge: diagnostic('doubt', { doubt: harmless }) };
  if (matches(await runProgram(executable, session, { seconds }), expected)) {
    return { cannotJudge: diagnostic('program-unstable'), programMayBeAtFault: true };
  }

  const trialSeconds = Math.min(seconds, Math.max(0.25, (20 * reference.milliseconds) / 1000));
  const run = async (built: string | undefined) => {
    if (!built) return undefined;
    return runProgram(built, session, { seconds: trialSeconds }).finally(() => rmSync(built, { force: true }));
  };
  const isUndefinedAnyway = once(() => !!faultOf(interpreted(compilation.input, session, stepsForEditedProgram)));
  const memo = memoByText<Verdict>();
  const verdictOn = ({ program, refinable }: Compilation, output: string, input: string | undefined) =>
    memo([output, input], async () => {
      let wanted = expected;
      if (input !== undefined) {
        const fault = refinable && faultOf(interpreted(input, session, stepsForEditedProgram));
        if (fault && !isUndefinedAnyway()) return { outcome: 'other', summary: `The edited program ${fault}.` };
        const edited = await run(await program?.reference(input));
        if (!edited || edited.stopped || (edited.signal && describeEnd(edited) !== expected.end)) {
          return { outcome: 'other', summary: 'The edited program has no sound reference run.' };
        }
        wanted = expectationOf(edited);
      }
      const result = await run(await program?.link(output));
      if (!result) return { outcome: 'other', summary: 'The program does not link.' };
      if (matches(result, wanted)) return { outcome: 'pass', summary: 'The program behaves correctly.' };
      return (
        newlyDenied(result.denied, actual.denied, session) ?? {
          outcome: 'fail',
          summary: describeDifference(result, wanted),
        }
      );
    });

  const failure = {
    kind: 'miscompilation' as const,
    judge: 'program' as const,
    signature: 'wrong behaviour',
    summary: describeDifference(actual, expected),
    stack: [],
    expected: transcript(expected),
    actual: transcript(behaviour),
    denied: actual.denied?.length ? actual.denied : undefined,
  };
  const { expectedStdout, reference: referenceFlags } = session.judging;
  const cause = expectedStdout
    ? 'wrong-expected-output'
    : referenceFlags
      ? 'wrong-reference-flags'
      : 'unportable-program';
  const traits = {
    runsProgram: true,
    async capture(built: string) {
      let log = Buffer.alloc(0);
      await runProgram(
        built,
        session,
        { seconds },
        { FAULTLINE_CAPTURE: 'calls' },
        (folder) => (log = attempt(() => readFileSync(join(folder, 'calls'))) ?? log),
      );
      return log;
    },
    expected,
    diagnostics: [confined.diagnostics, harmless || []].flat(),
    needsWholeInput: true,
    otherCause: diagnostic(cause, { summary: failure.summary }),
    // A reference that was built otherwise has passed.
    hasControl: !expectedStdout,
    signal: actual.signal,
    verdictSeconds: actual.milliseconds / 1000,
  };
  return { judge: outputJudge({ ...traits, failure }, verdictOn) };
};
