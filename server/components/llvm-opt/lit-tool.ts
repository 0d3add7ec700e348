// opt, as the RUN line of a test runs it.
import { joinWords } from '../../base/text/shell-words';
import { pipelineSequence, splitPipelineFlags } from '../llvm/pass-sequence';
import { parsePipeline } from '../llvm/pipeline';
import type { LitTest, LitTool } from '../llvm/reduce/lit-test';
import type { OptStage } from './stage';

export function optLitTool(stage: OptStage): LitTool {
  const { setup, input, steps } = stage;
  const stageFor = ({ ir, args }: LitTest) => {
    const { pipelines, others } = splitPipelineFlags(args);
    const sequence = pipelineSequence(parsePipeline(pipelines.join(',')));
    return stage.with({ sequence, flags: others, referenceIr: undefined }, ir);
  };
  return {
    tool: 'opt',
    start: { ir: input, args: [...setup.sequence.flags(steps.map(({ id }) => id)), ...setup.flags] },
    stageFor,
    passesOf(test) {
      // The old pass manager's passes are flags.
      const legacy = steps.filter(({ text }) => test.args.includes(text));
      return [...stageFor(test).steps, ...legacy].map(({ name }) => name);
    },
    runLine: ({ args }) => `; RUN: ${joinWords(['opt', ...args, '-S', '%s'])}`,
  };
}
