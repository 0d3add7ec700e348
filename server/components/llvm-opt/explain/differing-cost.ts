// Names the instruction on whose cost the loop vectoriser's two cost models disagree.

import { Compiled, Stage } from '../../../analysis/stages/types';
import { shorten } from '../../../base/text/phrases';
import { Found } from './false-answer';

/** The instructions whose costs differ at one vectorisation factor, as the debug output has them, the widest gap first. */
export function differingCosts(debugOutput: string) {
  const loop = debugOutput.slice(debugOutput.lastIndexOf('LV: Checking a loop'));
  // LV: Found an estimated cost of 2 for VF 4 For instruction:   %sum = add i32 %a, %b
  const legacy = loop.matchAll(/^LV: Found an estimated cost of (\w+) for VF (.+?) For instruction: +((%\S+) = .*)/gm);
  // Cost of 1 for VF 4: WIDEN ir<%sum> = add ir<%a>, ir<%b>      Cost of 1 for VF 4: induction instruction   %next = …
  const recipes = loop.matchAll(/^Cost of (\w+) for VF (.+?): [^=\n]*?(?:ir<(%\S+)>|(%\S+)) = /gm);
  const planned = new Map<string, number>();
  for (const [, cost, factor, widened, plain] of recipes) {
    const key = `${factor} ${widened ?? plain}`;
    planned.set(key, Math.max(planned.get(key) ?? 0, Number(cost)));
  }
  const pairs = Array.from(legacy, ([, cost, factor, text, name]) => ({
    factor: factor!,
    text: text!,
    legacy: Number(cost),
    planned: planned.get(`${factor} ${name}`),
  }));
  return pairs
    .filter((it) => it.planned !== undefined && Math.abs(it.planned - it.legacy) > 0)
    .sort((a, b) => Math.abs(b.planned! - b.legacy) - Math.abs(a.planned! - a.legacy));
}

export async function differingCost(stage: Stage, crashed: Compiled): Promise<Found | undefined> {
  if (!/cost model.*disagree/.test(crashed.crash?.signature ?? '')) return undefined;
  const { process } = await stage.compile({ steps: crashed.variant.steps, extraArgs: ['-debug-only=loop-vectorize'] });
  const [widest] = differingCosts(process.stderr);
  if (!widest) return undefined;
  const text = `At VF ${widest.factor}, \`${shorten(widest.text, 80)}\` costs ${widest.legacy} in the legacy model and ${widest.planned} in the VPlan.`;
  return { finding: { kind: 'differing-cost', text, places: [] } };
}
