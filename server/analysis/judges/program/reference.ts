import { closeSync, openSync, readSync } from 'node:fs';
import type { Program } from '../../stages/types';
import { describeEnd, succeeded } from '../../../base/process/runner';
import type { Session } from '../../session';
import { deniedProgram, sandboxWayOut } from '../confinement';
import type { NoVerdict } from '../judge';
import { expectationOf, matches, type Expectation } from './behaviour';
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
  const executable = await program.reference();
  if (!executable) {
    return {
      cannotJudge: 'The reference program does not build. Check --reference, or give --expect-stdout or --test.',
    };
  }
  const [first, moved] = await Promise.all([
    runProgram(executable, session, { seconds }),
    runProgram(executable, session, { seconds, randomAddresses: true }),
  ]);
  // The sanitizers would only find what a program does without the file that it expected.
  const unsound = (cannotJudge: string): NoVerdict =>
    first.denied?.length
      ? { cannotJudge: `${deniedProgram(first.denied, session)} ${sandboxWayOut} ${cannotJudge}` }
      : { cannotJudge, programMayBeAtFault: true };
  if (!succeeded(first) && isForAnotherProcessor(executable, session)) return needsRunner;
  if (first.stopped) {
    return unsound(
      `The reference program ${describeEnd(first)}, so it proves nothing. Raise --timeout, or give --expect-stdout.`,
    );
  }
  if (first.signal === 'SIGSEGV' || first.signal === 'SIGBUS') {
    return unsound(
      `The reference program ${describeEnd(first)}, so it proves nothing. Without optimisation, deep recursion overflows the stack. Raise \`ulimit -s\`, or give --reference=-O1 or --expect-stdout.`,
    );
  }
  const expected = expectationOf(first);
  if (matches(moved, expected)) return { expected, milliseconds: first.milliseconds };
  const isRepeatable = matches(await runProgram(executable, session, { seconds }), expected);
  return unsound(
    isRepeatable
      ? "The reference program's behaviour depends on addresses, which change from run to run and from build to build. Keep them out of its output, or judge it with --test."
      : 'The reference program behaves differently from run to run. Make it deterministic, or judge it with --test.',
  );
}

export const needsRunner = {
  cannotJudge:
    'The program is built for another kind of processor. Name an emulator with --runner, such as qemu-aarch64.',
};

export function isForAnotherProcessor(executable: string, { judging }: Session): boolean {
  const [own, host] = [executable, process.execPath].map(machineOf);
  return !judging.runner?.length && own !== host && !(own === i386 && host === amd64);
}

const [i386, amd64] = [3, 62];

/** `e_machine` of the ELF header. */
function machineOf(executable: string): number {
  const [descriptor, field] = [openSync(executable, 'r'), Buffer.alloc(2)];
  readSync(descriptor, field, 0, 2, 18);
  closeSync(descriptor);
  return field.readUInt16LE();
}
