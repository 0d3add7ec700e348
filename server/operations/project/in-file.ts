// Goes from a project's guilty file to the function, and then to the usual report.
import { readFileSync } from 'node:fs';
import { parse } from 'node:path';
import type { Judge, Verdict } from '../../analysis/judges/judge';
import { outputJudge } from '../../analysis/judges/judge';
import type { Reproduction } from '../../analysis/reproduce/attempt';
import { reopened } from '../../analysis/reproduce/attempt';
import { buildSeconds } from '../../analysis/session';
import { openChain } from '../../analysis/stages/open';
import { errorOf } from '../../base/diagnostics/errors';
import type { CompilerName } from '../../base/protocol/report';
import { attempt } from '../../base/storage/files';
import { memoByText } from '../../base/storage/memo';
import { joinWords } from '../../base/text/shell-words';
import type { Reproducer } from '../../input/types';
import type { Setting } from './guilty-objects';
import type { Objects } from './mixed-build';
import { MixedBuild } from './mixed-build';
import type { Unit } from './units';
import { flagsAfterPreprocessing } from './units';
import { Workspace } from './workspace';

/** The file after the preprocessor, so that it needs nothing else of the project. */
export async function preprocessed(
  workspace: Workspace,
  unit: Unit,
  compiler: CompilerName,
): Promise<Reproducer & { args: string[] }> {
  const { stdout } = await workspace.driver(unit, [...unit.flags, '-E', '-P', unit.source]);
  const language = unit.isCxx ? 'ii' : 'i';
  const name = `${parse(unit.name).name}.${language}`;
  return {
    name,
    language,
    content: stdout,
    compiler,
    args: flagsAfterPreprocessing(unit),
    origin: unit.name,
    notes: [],
  };
}

/** Its verdict is that of the check, with a trial's object in place of the unit's. */
function checkJudge(build: MixedBuild, others: Objects, unit: Unit, failure: string): Judge {
  const withObject = (object: string) => new Map([...others, [unit, object]]);
  const summary = failure.split('\n')[0]!;
  const memo = memoByText<Verdict>();
  const traits = {
    failure: {
      kind: 'miscompilation' as const,
      judge: 'program' as const,
      signature: 'wrong behaviour',
      summary,
      stack: [],
      output: failure,
    },
    runsProgram: true,
    needsWholeInput: true,
    hasControl: true,
    isSlow: true,
    verdictSeconds: Infinity,
    async capture(object: string) {
      const log = build.workspace.session.scratch.freshPath();
      await build.check(withObject(object), { env: { FAULTLINE_CAPTURE: log }, slowdown: 2 });
      return attempt(() => readFileSync(log)) ?? Buffer.alloc(0);
    },
  };
  return outputJudge(traits, ({ program }, output, input) =>
    memo([output, input], async () => {
      if (input !== undefined) return { outcome: 'other', summary: 'The check says nothing of edited code.' };
      const object = await program!.link(output);
      const fails = object === undefined ? undefined : await build.fails(withObject(object));
      if (fails === undefined) return { outcome: 'other', summary: 'The project does not link.' };
      return fails ? { outcome: 'fail', summary } : { outcome: 'pass', summary: 'The check passes.' };
    }),
  );
}

/** The unit's compile, taken apart into steps, and judged by the check. */
export async function reproductionOf(
  build: MixedBuild,
  others: Objects,
  unit: Unit,
  failure: string,
  { toolchain, compiler }: Setting,
): Promise<Reproduction> {
  const { session } = build.workspace;
  session.host.progress({ stage: 'Reproducing the failure', detail: unit.name });
  const reproducer = {
    ...(await preprocessed(build.workspace, unit, compiler.name)),
    linkedWith: async () => ['-r', '-nostdlib', '-fPIC'],
  };
  const setup = {
    reproducer,
    args: reproducer.args,
    toolchain,
    session,
    chain: await openChain(reproducer, reproducer.args, toolchain, session),
  };
  const judge = checkJudge(build, others, unit, failure);
  const quicker = await session.compilers.uninstrumented(toolchain);
  const chain = (quicker && (await reopened({ ...setup, toolchain: quicker }))) || setup.chain;
  const { outcome, summary, compiled } = await judge.trial(chain.whole, { timeoutSeconds: 10 * buildSeconds(session) });
  if (outcome !== 'fail')
    throw errorOf('file-does-not-repeat', {
      name: unit.name,
      summary,
      command: joinWords([compiler.name, ...reproducer.args]),
    });
  return { ...setup, compiled, judge, diagnostics: [] };
}
