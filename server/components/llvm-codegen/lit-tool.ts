// llc, as the RUN line of a test runs it.
import { hasStep } from '../../analysis/stages/chain';
import { joinWords } from '../../base/text/shell-words';
import { commentMark } from '../../ir/mir';
import { withNamedPasses } from '../llvm/mir';
import type { LitTool } from '../llvm/reduce/lit-test';
import type { LlcStage } from './stage';

export function llcLitTool(stage: LlcStage, guilty: readonly number[]): LitTool {
  const { setup, input, steps } = stage;
  const places = setup.allSteps.flatMap((step, place) => (hasStep({ steps }, step.id) ? [place] : []));
  return {
    tool: 'llc',
    // Leaving passes out makes an llc command longer, so all of them run, unless the command names them.
    start: { ir: input, args: withNamedPasses(setup.flags, places) },
    stageFor: ({ ir, args }) => stage.with({ flags: args, allSteps: [] }, ir),
    passesOf: () => steps.filter(({ id }) => guilty.includes(id)).map(({ name }) => name),
    runLine: ({ args }) => `${commentMark(input)} RUN: ${joinWords(['llc', ...args, '%s', '-o', '-'])}`,
  };
}
