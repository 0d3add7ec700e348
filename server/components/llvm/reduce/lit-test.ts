import { hasStep } from '../../../analysis/stages/chain';
import { LlcStage } from '../../llvm-codegen/stage';
import { withNamedPasses } from '../mir';
import { OptStage } from '../../llvm-opt/stage';
import { pipelineSequence, splitPipelineFlags } from '../pass-sequence';
import { parsePipeline } from '../pipeline';
import type { Stage } from '../../../analysis/stages/types';
import { commentMark } from '../../../ir/mir';
import { FaultlineError } from '../../../base/diagnostics/errors';
import { joinWords } from '../../../base/text/shell-words';

/** All that a RUN line and the file around it say. */
export interface LitTest {
  ir: string;
  /** Without the input and the output. */
  args: string[];
}

/** `opt` or `llc`, as a RUN line runs it. */
export interface LitTool {
  tool: 'opt' | 'llc';
  start: LitTest;
  /** Runs exactly the case's arguments. */
  stageFor(test: LitTest): Stage;
  passesOf(test: LitTest): string[];
  runLine(test: LitTest): string;
}

export const hasLitTool = (stage: Stage) => stage instanceof OptStage || stage instanceof LlcStage;

export function litToolOf(stage: Stage, guilty: readonly number[]): LitTool {
  if (stage instanceof OptStage) return optLitTool(stage);
  if (stage instanceof LlcStage) return llcLitTool(stage, guilty);
  const cause =
    'This failure shows only under clang or its linker, not under opt or llc, so there is no IR test to reduce.';
  throw new FaultlineError('bad-input', `${cause} "faultline verdict" makes it a test for another reducer.`);
}

function optLitTool({ setup, input, steps }: OptStage): LitTool {
  const stageFor = ({ ir, args }: LitTest) => {
    const { pipelines, others } = splitPipelineFlags(args);
    const sequence = pipelineSequence(parsePipeline(pipelines.join(',')));
    return new OptStage({ ...setup, sequence, flags: others, referenceIr: undefined }, ir);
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

function llcLitTool({ setup, input, steps }: LlcStage, guilty: readonly number[]): LitTool {
  const places = setup.allSteps.flatMap((step, place) => (hasStep({ steps }, step.id) ? [place] : []));
  return {
    tool: 'llc',
    // Leaving passes out makes an llc command longer, so all of them run, unless the command names them.
    start: { ir: input, args: withNamedPasses(setup.flags, places) },
    stageFor: ({ ir, args }) => new LlcStage({ ...setup, flags: args, allSteps: [] }, ir),
    passesOf: () => steps.filter(({ id }) => guilty.includes(id)).map(({ name }) => name),
    runLine: ({ args }) => `${commentMark(input)} RUN: ${joinWords(['llc', ...args, '%s', '-o', '-'])}`,
  };
}
