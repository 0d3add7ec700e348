import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Compilation } from '../stages/types';
import { describeEnd, succeeded } from '../../base/process/runner';
import { blameSandbox, deniedProgram, isNewlyDenied, passed } from './confinement';
import { excerpt, outputJudge, type Diagnose, type Verdict } from './judge';
import { memoByText } from '../../base/storage/memo';
import { launcherOf } from './program/run';

/** The user's script gets the compiler's output as its argument, and exits with 0 while the failure is there. */
export const detectByScript: Diagnose = async (compilation, { output }, session) => {
  const { testScript } = session.judging;
  if (testScript === undefined || output === undefined) return undefined;

  const runScript = async (
    { program, outputExtension }: Compilation,
    output: string,
    built = program?.link(output),
  ) => {
    const executable = await built;
    const [cwd, TMPDIR] = [session.scratch.privateDirectory(), session.scratch.privateDirectory()];
    const launcher = executable ? await launcherOf(executable, cwd, session) : undefined;
    const result = await session.runner.run({
      file: resolve(testScript),
      args: [session.scratch.store(output, outputExtension)],
      cwd,
      env: { TMPDIR, ...(launcher && { FAULTLINE_PROGRAM: launcher.path, FAULTLINE_EXECUTABLE: executable! }) },
      isTrusted: true,
      limits: { seconds: session.timeoutSeconds, memoryBytes: Infinity, outputBytes: 16 << 20 },
    });
    for (const path of [cwd, TMPDIR, executable]) if (path) rmSync(path, { recursive: true, force: true });
    return { ...result, denied: launcher?.finish() };
  };

  const first = await runScript(compilation, output);
  if (first.stopped) return { cannotJudge: `The test script ${describeEnd(first)}. Raise --timeout, or mend it.` };
  if (!succeeded(first)) {
    return passed(`the test script ${describeEnd(first)}, where 0 means still failing`, first.denied, session);
  }
  const deniedToRightReference = async () => {
    const reference = await runScript(compilation, output, compilation.program!.reference());
    return succeeded(reference) ? undefined : reference.denied;
  };
  const confined = await blameSandbox(first.denied, deniedToRightReference, session);
  if (confined) return confined;
  if (!succeeded(await runScript(compilation, output))) {
    return { cannotJudge: 'The test script gives different answers for the same output. Make it stable.' };
  }

  const summary = 'The test script finds the failure.';
  const memo = memoByText<Verdict>();
  const verdictOn = (compilation: Compilation, output: string) =>
    memo([output], async () => {
      const result = await runScript(compilation, output);
      if (isNewlyDenied(result.denied, first.denied))
        return { outcome: 'other', summary: deniedProgram(result.denied!, session) };
      if (succeeded(result)) return { outcome: 'fail', summary };
      const outcome = result.stopped || result.signal ? 'other' : 'pass';
      return { outcome, summary: `The test script ${describeEnd(result)}.` };
    });
  const printed = excerpt(first.stdout.toString() + first.stderr);
  const failure = {
    kind: 'miscompilation' as const,
    signature: 'test script',
    summary,
    stack: [],
    output: printed,
    denied: first.denied?.length ? first.denied : undefined,
  };
  return { judge: outputJudge({ kind: 'script', failure, verdictSeconds: first.milliseconds / 1000 }, verdictOn) };
};
