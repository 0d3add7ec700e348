// Judges output with the user's own test script.
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { diagnostic } from '../../base/diagnostics';
import { describeEnd, succeeded } from '../../base/process/runner';
import { memoByText } from '../../base/storage/memo';
import type { Compilation } from '../stages/types';
import { newlyDenied, passed, ruleOutSandbox } from './confinement';
import { excerpt, outputJudge, type Diagnose, type Verdict } from './judge';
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
  if (first.stopped) return { cannotJudge: diagnostic('script-stopped', { ending: describeEnd(first) }) };
  if (!succeeded(first)) {
    return passed(`the test script ${describeEnd(first)}, where 0 means still failing`, first.denied, session);
  }
  const deniedToRightReference = async () => {
    const reference = await runScript(compilation, output, compilation.program!.reference());
    return succeeded(reference) ? undefined : reference.denied;
  };
  const confined = await ruleOutSandbox(first.denied, deniedToRightReference, session);
  if ('cannotJudge' in confined) return confined;
  if (!succeeded(await runScript(compilation, output))) {
    return { cannotJudge: diagnostic('script-unstable') };
  }

  const summary = 'The test script finds the failure.';
  const memo = memoByText<Verdict>();
  const verdictOn = (compilation: Compilation, output: string) =>
    memo([output], async () => {
      const result = await runScript(compilation, output);
      const denied = newlyDenied(result.denied, first.denied, session);
      if (denied) return denied;
      if (succeeded(result)) return { outcome: 'fail', summary };
      const outcome = result.stopped || result.signal ? 'other' : 'pass';
      return { outcome, summary: `The test script ${describeEnd(result)}.` };
    });
  const printed = excerpt(first.stdout.toString() + first.stderr);
  const failure = {
    kind: 'miscompilation' as const,
    judge: 'script' as const,
    signature: 'test script',
    summary,
    stack: [],
    output: printed,
    denied: first.denied?.length ? first.denied : undefined,
  };
  const traits = { needsWholeInput: true, isUsersOwn: true, otherCause: diagnostic('script-always-fails') };
  return {
    judge: outputJudge({ ...traits, ...confined, failure, verdictSeconds: first.milliseconds / 1000 }, verdictOn),
  };
};
