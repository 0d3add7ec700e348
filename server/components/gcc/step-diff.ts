// Shows GIMPLE or RTL before and after a pass.
import { rmSync } from 'node:fs';
import { neverRan, unfinished } from '../../analysis/stages/unfinished';
import type { StepDiff } from '../../base/protocol/operations';
import { dumpFlags, Dumps, type Bodies } from './dumps';
import type { GccStep } from './pipeline';
import type { GccStage } from './stage';

/** GIMPLE or RTL around a pass. For a flag that is its last sub-pass that changes the code. */
export async function diffOfStep(stage: GccStage, step: GccStep, steps: readonly number[]): Promise<StepDiff> {
  const { pipeline, cc1 } = stage.setup;
  const directory = cc1.context.session.scratch.freshDirectory();
  try {
    const compiled = await stage.compile({ steps: [...steps, step.id], extraArgs: dumpFlags(directory) });
    const dumps = new Dumps(directory);
    const order = pipeline.passes.map(({ name }) => name);
    let unchanged: StepDiff | undefined;
    for (const { name } of pipeline.passesOf(step).toReversed()) {
      const position = order.indexOf(name);
      // An inter-procedural pass takes effect when the next pass gets each function.
      const after = dumps.firstOf(name.startsWith('ipa-') ? order.slice(position) : [name]);
      const isCrashing = !after && compiled.output === undefined && dumps.hasRun(name);
      if (!after && !isCrashing) continue;
      const before = dumps.firstOf(order.slice(0, position).reverse()) ?? new Map<string, string>();
      // After a crash, a pass has not seen every function.
      const shown = [...before].filter(([fn]) => !after || compiled.output !== undefined || after.has(fn));
      const extension = name.startsWith('rtl-') ? '.rtl' : '.c';
      const ending = after ? { after: textOf(after) } : unfinished(compiled.process, extension);
      const diff = { before: textOf(new Map(shown)), ...ending, extension };
      if (diff.before !== diff.after) return diff;
      unchanged ??= diff;
    }
    if (unchanged) return unchanged;
    if (step.kind === 'pass' && compiled.output === undefined) return neverRan('.c');
    // No dump shows it, so the whole compile stands in.
    const without = await stage.compile({ steps: steps.filter((id) => id !== step.id) });
    return {
      before: without.output ?? unfinished(without.process, '.c').after,
      after: compiled.output ?? unfinished(compiled.process, '.c').after,
      extension: '.s',
    };
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}

/** Passes get the functions in different orders. */
const textOf = (bodies: Bodies) =>
  [...bodies.keys()]
    .sort()
    .map((name) => bodies.get(name))
    .join('\n');
