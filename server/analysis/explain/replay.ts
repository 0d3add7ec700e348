import { GccStage } from '../../components/gcc/stage';
import { LlcStage } from '../../components/llvm-codegen/stage';
import { OptStage } from '../../components/llvm-opt/stage';
import type { Stage } from '../stages/types';
import type { Explanation } from '../../base/protocol/explanation';

/** The stage's compile in the words of a tool that the user can run. Undefined for a stage that has no such words. */
export function replayOf(stage: Stage): Explanation['replay'] {
  const { input } = stage;
  if (stage instanceof GccStage) {
    const { cc1, flags, pipeline, extraArgs } = stage.setup;
    const { directory, language } = cc1.context.reproducer;
    const without = pipeline.optionsWithout(({ id }) => !stage.steps.some((step) => step.id === id));
    const includes = directory === undefined ? [] : ['-iquote', directory];
    const args = [...flags, ...includes, ...without, ...extraArgs, '-w', '-S', '-o', '-'];
    return { compiler: 'gcc', args, input, extension: `.${language}` };
  }
  if (!(stage instanceof OptStage || stage instanceof LlcStage)) return undefined;
  const { args, cwd } = stage.command({});
  const file = args.findLast((arg) => arg.startsWith(`${cwd}/`))!;
  return {
    compiler: stage instanceof OptStage ? 'opt' : 'llc',
    args: args.filter((arg) => arg !== file),
    input,
    extension: file.slice(file.lastIndexOf('.')),
  };
}
