import { LlcStage } from '../compilers/llvm/llc-stage';
import { OptStage } from '../compilers/llvm/opt-stage';
import type { Stage } from '../compilers/types';
import { definitionsOf, keepingFunctions } from '../ir/functions';
import { isMir } from '../ir/mir';
import type { IrFunction } from '../ir/model';
import { readModule } from '../ir/reader';
import type { Judge } from '../judges/judge';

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

  // Running pass "gvn" on function "f"      Running pass 'Greedy' on function '@f'      …, on @f: …
  const said = `${judge.failure.output ?? ''}\n${judge.failure.summary}`;
  const names = new Set([...said.matchAll(/(?:function ["']?@?|@)([\w.$-]+)/g)].map(([, name]) => `@${name}`));
  const named = roots.filter(({ name }) => names.has(name));
  if (named.length > 0 && named.length < roots.length) await tryKeeping(named);
  while (roots.length > 1) {
    const half = roots.length >> 1;
    if (!(await tryKeeping(roots.slice(0, half))) && !(await tryKeeping(roots.slice(half)))) break;
  }
  return narrowed;
}
