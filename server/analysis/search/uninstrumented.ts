// Lets the search run on the optimised build of a tool, which is quicker on a large input.
import { unless } from '../../base/diagnostics/errors';
import type { Judge } from '../judges/judge';
import type { Stage } from '../stages/types';

/** Below either, forking the instrumented tool is quicker than starting the other. Work is steps times bytes. */
const [leastBytes, leastWork] = [10_000, 50_000];

/** Undefined unless it fails in just the same way. A hang is left out, as only the instrumented tool can end it early. */
export async function uninstrumentedStage(stage: Stage, judge: Judge): Promise<Stage | undefined> {
  const needsOwnTool = judge.waitsForLimit || judge.crash?.cause === 'assertion';
  const isSmall = stage.input.length < leastBytes || stage.steps.length * stage.input.length < leastWork;
  if (!stage.probe || needsOwnTool || stage.steps.length < 2 || isSmall) return undefined;
  const steps = stage.steps.map(({ id }) => id);
  const plain = await stage.uninstrumented?.();
  const trial = plain && (await unless(['bad-input'], judge.trial(plain, { steps })));
  if (trial?.outcome !== 'fail') return undefined;
  const { output } = trial.compiled;
  return output === undefined || output === (await stage.compile({ steps })).output ? plain : undefined;
}
