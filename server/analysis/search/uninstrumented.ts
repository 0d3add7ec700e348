import { LlcStage } from '../../components/llvm-codegen/stage';
import { OptStage } from '../../components/llvm-opt/stage';
import type { Stage } from '../stages/types';
import type { Judge } from '../judges/judge';
import { FaultlineError } from '../../base/diagnostics/errors';
import { plainToolchain } from '../../components/llvm/uninstrumented';

/** Below either, forking the instrumented tool is quicker than starting the plain one. Work is steps times bytes. */
const [leastBytes, leastWork] = [10_000, 50_000];

/**
 * The stage on the plain build of its tool, for trials that need no coverage. Undefined unless that fails in just the
 * same way. A hang is left out, as only the instrumented tool can end it early.
 */
export async function quickerTwin(stage: Stage, judge: Judge): Promise<Stage | undefined> {
  if (!(stage instanceof OptStage || stage instanceof LlcStage) || !stage.probe) return undefined;
  const needsOwnTool = judge.kind === 'hang' || judge.crash?.cause === 'assertion';
  const isSmall = stage.input.length < leastBytes || stage.steps.length * stage.input.length < leastWork;
  if (needsOwnTool || stage.steps.length < 2 || isSmall) return undefined;
  const { toolchain, session } = stage.setup;
  const plain = await plainToolchain(toolchain, session.runner);
  if (!plain) return undefined;
  const steps = stage.steps.map(({ id }) => id);
  try {
    const twin = await stage.withToolchain(plain);
    const other = await judge.trial(twin, { steps });
    if (other.outcome !== 'fail') return undefined;
    const { output } = other.compiled;
    return output === undefined || output === (await stage.compile({ steps })).output ? twin : undefined;
  } catch (error) {
    if (error instanceof FaultlineError && error.kind === 'bad-input') return undefined;
    throw error;
  }
}
