import { rmSync } from 'node:fs';
import type { Compilation } from '../compilers/types';
import type { Session } from '../session';
import { describeEnd, type ProcessResult } from '../process/runner';
import { excerpt, outputJudge, type Diagnose, type Verdict } from './judge';
import { memoByText } from '../storage/memo';
import { runProgram } from './run-program';

/** Without `end`, any exit status will do. */
interface Expectation {
  stdout: string;
  end?: string;
}

/** Wrong code shows as a program that prints, exits or terminates otherwise than it should. */
export const detectWrongBehaviour: Diagnose = async (compilation, { output }, session) => {
  const { program } = compilation;
  if (!program || output === undefined) return undefined;
  const seconds = session.timeoutSeconds;
  const [reference, executable] = await Promise.all([expectedBehaviour(compilation, session), program.link(output)]);
  if (typeof reference === 'string') return { cannotJudge: reference };
  if (!executable) return { cannotJudge: 'The program does not link. Add its libraries to the flags, or use --test.' };
  const actual = await runProgram(executable, session, { seconds });
  const { expected } = reference;
  if (matches(actual, expected)) {
    if (!actual.stopped) return { correct: 'the program behaves as it should' };
    return { cannotJudge: `The program ${describeEnd(actual)}, and so did its reference. Raise --timeout.` };
  }
  if (matches(await runProgram(executable, session, { seconds }), expected)) {
    return { cannotJudge: 'The program goes wrong in some runs only, so a trial would prove nothing. Make it stable.' };
  }
  await warnOfUndefinedBehaviour(compilation, session);

  const trialSeconds = Math.min(seconds, Math.max(0.25, (20 * reference.milliseconds) / 1000));
  const run = async (built: string | undefined) => {
    if (!built) return undefined;
    return runProgram(built, session, { seconds: trialSeconds }).finally(() => rmSync(built, { force: true }));
  };
  const memo = memoByText<Verdict>();
  const verdictOn = ({ program }: Compilation, output: string, input: string | undefined) =>
    memo([output, input], async () => {
      let wanted = expected;
      if (input !== undefined) {
        const edited = await run(await program?.reference(input));
        if (!edited || edited.stopped || (edited.signal && describeEnd(edited) !== expected.end)) {
          return { outcome: 'other', summary: 'The edited program has no sound reference run.' };
        }
        wanted = expectationOf(edited);
      }
      const result = await run(await program?.link(output));
      if (!result) return { outcome: 'other', summary: 'The program does not link.' };
      if (matches(result, wanted)) return { outcome: 'pass', summary: 'The program behaves correctly.' };
      return { outcome: 'fail', summary: describeDifference(result, wanted) };
    });

  const failure = {
    kind: 'miscompilation' as const,
    signature: 'wrong behaviour',
    summary: describeDifference(actual, expected),
    stack: [],
    expected: transcript(expected),
    actual: transcript(expectationOf(actual)),
  };
  return { judge: outputJudge({ kind: 'program', failure, verdictSeconds: actual.milliseconds / 1000 }, verdictOn) };
};

/** What the program should do, or why that cannot be known. */
async function expectedBehaviour({ program }: Compilation, session: Session) {
  const { expectedStdout } = session.judging;
  const limits = { seconds: session.timeoutSeconds };
  if (expectedStdout !== undefined) {
    const expected: Expectation = { stdout: expectedStdout.toString('latin1') };
    return { expected, milliseconds: (session.timeoutSeconds * 1000) / 40 };
  }
  const executable = await program!.reference();
  if (!executable) return 'The reference program does not build. Check --reference, or give --expect-stdout or --test.';
  const [first, second] = await Promise.all([1, 2].map(() => runProgram(executable, session, limits)));
  const expected = expectationOf(first!);
  if (!matches(second!, expected)) {
    return 'The reference program behaves differently from run to run. Make it deterministic, or judge it with --test.';
  }
  return { expected, milliseconds: first!.milliseconds };
}

function expectationOf(result: ProcessResult): Expectation {
  return { stdout: result.stdout.toString('latin1'), end: describeEnd(result) };
}

function matches(result: ProcessResult, { stdout, end }: Expectation): boolean {
  const endsRight = end === undefined ? !result.signal && !result.stopped : describeEnd(result) === end;
  // How much a program prints before it is stopped is chance.
  return endsRight && (result.stopped !== undefined || result.stdout.toString('latin1') === stdout);
}

function describeDifference(result: ProcessResult, expected: Expectation): string {
  const actual = expectationOf(result);
  if (expected.end === undefined ? result.signal : actual.end !== expected.end) {
    return `The program ${actual.end}${expected.end ? `, while the reference ${expected.end}` : ''}.`;
  }
  const [got, wanted] = [actual.stdout.split('\n'), expected.stdout.split('\n')];
  const differing = got.findIndex((line, index) => line !== wanted[index]);
  const quote = (lines: string[]) => JSON.stringify(asText(lines.at(differing) ?? '').slice(0, 60));
  if (quote(got) === quote(wanted)) return 'The program prints something other than it should.';
  return `The program prints ${quote(got)} instead of ${quote(wanted)}.`;
}

function transcript({ stdout, end }: Expectation): string {
  return excerpt(asText(stdout)) + (end ? `${/[^\n]$/.test(stdout) ? '\n' : ''}[${end}]` : '');
}

/** Output is compared byte by byte, and shown as UTF-8. */
function asText(bytes: string): string {
  return Buffer.from(bytes, 'latin1').toString();
}

async function warnOfUndefinedBehaviour({ program }: Compilation, session: Session): Promise<void> {
  const executable = await program?.sanitized?.();
  if (!executable) return;
  const { stderr } = await runProgram(executable, session, { seconds: session.timeoutSeconds, memoryBytes: Infinity });
  // repro.c:4:12: runtime error: signed integer overflow: …      ==7==ERROR: AddressSanitizer: heap-use-after-free on …
  const finding = /(\d+:\d+: runtime error: .*)|ERROR: (AddressSanitizer: [\w-]+)/.exec(stderr);
  if (!finding) return;
  session.notes.add(
    `Sanitizers found undefined behaviour in the reproducer (${finding[1] ?? finding[2]}), so the compiler may not be at fault.`,
  );
}
