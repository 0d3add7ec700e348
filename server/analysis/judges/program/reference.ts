// Finds out what a program should do.
import { diagnostic, type Diagnostic } from '../../../base/diagnostics';
import { describeEnd, succeeded } from '../../../base/process/runner';
import type { Session } from '../../session';
import { withBuildError } from '../../stages/build-errors';
import type { Program } from '../../stages/types';
import { denialOf } from '../confinement';
import type { NoVerdict } from '../judge';
import { expectationOf, matches, type Expectation } from './behaviour';
import { isForeign, runnerFor } from './emulator';
import { runProgram } from './run';

export interface Reference {
  expected: Expectation;
  milliseconds: number;
}

/** What the program should do, or why that cannot be known. */
export async function referenceOf(program: Program, session: Session): Promise<Reference | NoVerdict> {
  const { expectedStdout } = session.judging;
  const seconds = session.timeoutSeconds;
  if (expectedStdout !== undefined) {
    return { expected: { stdout: expectedStdout.toString('latin1') }, milliseconds: (seconds * 1000) / 40 };
  }
  const { path: executable, said } = await withBuildError(() => program.reference(), session);
  if (!executable) return { cannotJudge: diagnostic('reference-does-not-build', { said }) };
  const [first, moved] = await Promise.all([
    runProgram(executable, session, { seconds }),
    runProgram(executable, session, { seconds, randomAddresses: true }),
  ]);
  // The sanitizers would only find what a program does without the file that it expected.
  const unsound = (cause: Diagnostic): NoVerdict =>
    first.denied?.length
      ? { cannotJudge: diagnostic('reference-denied', { ...denialOf(first.denied, session), cause }) }
      : { cannotJudge: cause, programMayBeAtFault: true };
  if (!succeeded(first) && isForAnotherProcessor(executable, session)) return needsRunner;
  const ending = describeEnd(first);
  if (first.stopped) return unsound(diagnostic('reference-stopped', { ending }));
  if (first.signal === 'SIGSEGV' || first.signal === 'SIGBUS')
    return unsound(diagnostic('reference-crashes', { ending }));
  const expected = expectationOf(first);
  if (matches(moved, expected)) return { expected, milliseconds: first.milliseconds };
  const isRepeatable = matches(await runProgram(executable, session, { seconds }), expected);
  return unsound(diagnostic(isRepeatable ? 'reference-depends-on-addresses' : 'reference-unstable'));
}

export const needsRunner = { cannotJudge: diagnostic('needs-runner') };

export function isForAnotherProcessor(executable: string, { judging }: Session): boolean {
  return !judging.runner?.length && isForeign(executable) && runnerFor(executable).length === 0;
}
