// Joins stages into a chain, and finds the stage that runs a step.
import type { Chain, Compilation, LaterStage, Program, Stage, StepInfo } from './types';

export const singleStage = (stage: Stage): Chain => ({ first: stage, later: [], whole: stage });

/** The chain of each part, or the chain itself where it has no parts. */
export const chainsOfParts = (whole: Chain): Chain[] => whole.parts?.map(({ chain }) => chain) ?? [whole];

export const hasStep = ({ steps }: { steps: readonly StepInfo[] }, step: number) => steps.some(({ id }) => id === step);

/** The timeline shows these steps under one heading. */
export const under = (heading: string, steps: readonly StepInfo[]): StepInfo[] =>
  steps.map((step) => ({ ...step, nesting: [heading, ...step.nesting] }));

interface Ending {
  /** The position of the stage whose output is judged. Those after it are listed, and do not run. */
  judgedStage: number;
  outputExtension: string;
  program: Program | undefined;
}

export function chainOf(first: Stage, later: readonly LaterStage[], { judgedStage, ...ending }: Ending): Chain {
  const whole: Compilation = {
    ...ending,
    steps: [first, ...later].flatMap(({ steps }) => steps),
    input: first.input,
    get assertions() {
      return first.assertions;
    },
    async compile(variant) {
      let compiled = await first.compile(variant);
      let lastStage = 0;
      for (; lastStage < judgedStage && compiled.output !== undefined; lastStage++) {
        compiled = await later[lastStage]!.on(compiled.output).compile({ ...variant, input: undefined });
      }
      return { ...compiled, lastStage };
    },
  };
  return { first, later, whole };
}

/** The stage that runs a step, on the input that it gets when only `steps` run. */
export async function stageOf(chain: Chain, step: number, steps: readonly number[]): Promise<Stage> {
  const part = chain.parts?.find(({ chain }) => hasStep(chain.whole, step));
  const { first, later } = part?.chain ?? chain;
  // A link has no command until the files that it reads are made.
  if (part?.startsFrom.length) await first.compile({});
  let stage = first;
  for (const next of later) {
    if (hasStep(stage, step)) break;
    stage = next.on((await stage.compile({ steps })).output ?? stage.input);
  }
  return stage;
}
