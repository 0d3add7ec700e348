// Leaves out the functions that a failure does not need.
import type { Judge } from '../../analysis/judges/judge';
import type { Stage } from '../../analysis/stages/types';
import { definitionsOf, keepingFunctions } from '../../ir/functions';
import type { IrFunction } from '../../ir/model';
import { readModule } from '../../ir/reader';
import type { LlcStage } from '../llvm-codegen/stage';
import type { OptStage } from '../llvm-opt/stage';
import { lastFunctionIn, traceFlags } from './pass-trace';

/**
 * The stage on only the functions that the failure needs. The others cost time in every trial, and the code that they
 * run draws heat.
 */
export async function narrowToFunctions(stage: OptStage | LlcStage, judge: Judge): Promise<Stage> {
  const ids = stage.steps.map(({ id }) => id);
  const module = readModule(stage.input);
  let [roots, narrowed]: [IrFunction[], Stage] = [definitionsOf(module), stage];

  const tryKeeping = async (fewer: IrFunction[]) => {
    const input = keepingFunctions(module, fewer);
    const candidate = stage.withInput(input);
    const isSame = input.trim() === narrowed.input.trim();
    if (!isSame && (await judge.trial(candidate, { steps: ids })).outcome !== 'fail') return false;
    [roots, narrowed] = [fewer, isSame ? narrowed : candidate];
    return true;
  };

  const names = judge.waitsForLimit && roots.length > 2 ? [await hangingFunction(stage, judge)] : namedBy(judge);
  const named = roots.filter(({ name }) => names.includes(name.slice(1)));
  if (named.length > 0 && named.length < roots.length) await tryKeeping(named);
  while (roots.length > 1) {
    const half = roots.length >> 1;
    if (!(await tryKeeping(roots.slice(0, half))) && !(await tryKeeping(roots.slice(half)))) break;
  }
  return narrowed;
}

// Running pass "gvn" on function "f"      Running pass 'Greedy' on function '@f'
const namedBy = ({ failure, wrongFunction }: Judge) => [
  wrongFunction,
  ...[...(failure.output ?? '').matchAll(/(?:function ["']?@?|@)([\w.$-]+)/g)].map(([, name]) => name),
];

/** A hang prints nothing, and halving would wait for it again at every step. */
async function hangingFunction(stage: OptStage | LlcStage, judge: Judge) {
  const { compiled } = await judge.trial(stage, { extraArgs: [traceFlags[stage.component.compiler]] });
  return lastFunctionIn(compiled.process.stderr);
}
