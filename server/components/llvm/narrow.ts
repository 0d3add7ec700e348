import { LlcStage } from '../llvm-codegen/stage';
import { OptStage } from '../llvm-opt/stage';
import { lastFunctionIn, traceFlags } from './pass-trace';
import type { Stage } from '../../analysis/stages/types';
import { definitionsOf, keepingFunctions } from '../../ir/functions';
import { isMir } from '../../ir/mir';
import type { IrFunction } from '../../ir/model';
import { readModule } from '../../ir/reader';
import type { Judge } from '../../analysis/judges/judge';
import type { Failure } from '../../base/protocol/report';

/**
 * The stage on only the functions that the failure needs. The others cost time in every trial, and the code that they
 * run draws heat. A program needs all of its own, and a script may look for any.
 */
export async function narrowToFunctions(stage: Stage, judge: Judge): Promise<Stage> {
  if (judge.kind === 'program' || judge.kind === 'script' || isMir(stage.input)) return stage;
  if (!(stage instanceof OptStage || stage instanceof LlcStage)) return stage;
  const ids = stage.steps.map(({ id }) => id);
  const module = readModule(stage.input);
  let [roots, narrowed]: [IrFunction[], Stage] = [definitionsOf(module), stage];

  const tryKeeping = async (fewer: IrFunction[]) => {
    const input = keepingFunctions(module, fewer);
    const candidate = stage instanceof OptStage ? stage.on(input, ids) : new LlcStage(stage.setup, input, stage.steps);
    const isSame = input.trim() === narrowed.input.trim();
    if (!isSame && (await judge.trial(candidate, { steps: ids })).outcome !== 'fail') return false;
    [roots, narrowed] = [fewer, isSame ? narrowed : candidate];
    return true;
  };

  const names =
    judge.kind === 'hang' && roots.length > 2 ? [await hangingFunction(stage, judge)] : namedIn(judge.failure);
  const named = roots.filter(({ name }) => names.includes(name.slice(1)));
  if (named.length > 0 && named.length < roots.length) await tryKeeping(named);
  while (roots.length > 1) {
    const half = roots.length >> 1;
    if (!(await tryKeeping(roots.slice(0, half))) && !(await tryKeeping(roots.slice(half)))) break;
  }
  return narrowed;
}

// Running pass "gvn" on function "f"      Running pass 'Greedy' on function '@f'      …, on @f: …
const namedIn = ({ output = '', summary }: Failure) =>
  [...`${output}\n${summary}`.matchAll(/(?:function ["']?@?|@)([\w.$-]+)/g)].map(([, name]) => name);

/** A hang prints nothing, and halving would wait for it again at every step. */
async function hangingFunction(stage: OptStage | LlcStage, judge: Judge) {
  const { compiled } = await judge.trial(stage, { extraArgs: [traceFlags[stage instanceof OptStage ? 'opt' : 'llc']] });
  return lastFunctionIn(compiled.process.stderr);
}
