// Opens commands that are piped into each other.
import { chainOf, singleStage, under } from '../../analysis/stages/chain';
import { withSteps } from '../../analysis/stages/parts';
import type { Chain, LaterStage, Stage } from '../../analysis/stages/types';
import { errorOf } from '../../base/diagnostics/errors';
import type { Reproducer } from '../../input/types';
import { definesMain, tripleIn, withTargetOf } from '../../ir/text';
import { openCodegen, openOptimiser } from '../clang/chain';
import { ClangCommand } from '../clang/driver-stage';
import { withoutLto } from '../clang/flags';
import { LlcStage } from '../llvm-codegen/stage';
import { OptStage } from '../llvm-opt/stage';
import { setUpLlcCommand, setUpOptCommand } from './ir-commands';
import type { Context } from './tools';
import { tripleOf } from './versions/targets';

type Command = NonNullable<Reproducer['laterStages']>[number];

/** `clang … | opt … | llc …`, after its first stage. `clang` is the command of that one, if it is clang's. */
export async function openPipe(
  first: Stage,
  { compiler, laterStages = [], ...reproducer }: Reproducer,
  args: string[],
  clang: ClangCommand | undefined,
  firstId: number,
  context: Context,
): Promise<Chain> {
  if (!first.component) return singleStage(first);
  const tools = [compiler, ...laterStages.map((command) => command.compiler)];
  const heading = (at: number) =>
    tools.filter((tool) => tool === tools[at]).length > 1 ? `${tools[at]} (command ${at + 1})` : tools[at]!;

  const steps = under(heading(0), first.steps);
  const later: (LaterStage & { position: number })[] = [];
  let triple = tripleOf(first.input, args);
  for (const [index, command] of laterStages.entries()) {
    // The passes of a command depend on the target, and on nothing else of its input.
    const sample = triple ? `target triple = "${triple}"\n` : '';
    const place = { sample, firstId: firstId + steps.length, isLast: index === laterStages.length - 1 };
    const stages = await stagesOf(command, place, { ...reproducer, compiler }, clang?.linkFlags ?? [], context);
    later.push(...stages.map((stage) => ({ ...stage, position: index + 1 })));
    steps.push(...stages.flatMap((stage) => under(heading(index + 1), stage.steps)));
    triple = tripleOf(sample, command.args);
  }

  const standIns = [first, ...later.map((stage) => stage.on(first.input))];
  const { outputExtension, program: ending } = standIns.at(-1)!;
  const hasProgram = ending && (definesMain(first.input) || context.linkedWith);
  const program = hasProgram ? (clang?.program(ending.link) ?? { ...first.program!, link: ending.link }) : undefined;
  const chain = chainOf(first, later, { judgedStage: later.length, outputExtension, program });
  return {
    ...chain,
    whole: {
      ...withSteps(chain.whole, steps),
      assertions: standIns.every(({ assertions }) => assertions),
      refinable: standIns.every(({ refinable }) => refinable),
      rules: standIns.find(({ rules }) => rules?.forcesVectorization)?.rules ?? first.rules,
      async compile(variant) {
        const compiled = await chain.whole.compile(variant);
        const position = later[compiled.lastStage! - 1]?.position;
        if (position === undefined) return compiled;
        return { ...compiled, ran: { tool: tools[position], on: `the output of ${heading(position - 1)}` } };
      },
    },
  };
}

interface Place {
  /** IR for the right target. */
  sample: string;
  firstId: number;
  isLast: boolean;
}

async function stagesOf(
  { compiler, args }: Command,
  { sample, firstId, isLast }: Place,
  reproducer: Reproducer,
  earlierLinkFlags: string[],
  context: Context,
): Promise<LaterStage[]> {
  const linking = <T extends { linkFlags: string[] }>(setup: T) => ({
    ...setup,
    linkFlags: [...earlierLinkFlags, ...setup.linkFlags],
  });
  if (compiler === 'opt') {
    const setup = linking((await setUpOptCommand(sample, args, firstId, context)).setup);
    return [{ steps: setup.sequence.steps, on: (input) => new OptStage(setup, input) }];
  }
  if (compiler === 'llc') {
    const setup = linking(await setUpLlcCommand(sample, args, firstId, context));
    return [{ steps: setup.allSteps, on: (input) => new LlcStage(setup, input) }];
  }
  if (compiler === 'gcc') throw errorOf('gcc-after-llvm').offering('edit-command');
  const source = { ...reproducer, name: 'the piped IR', language: 'll' as const, content: Buffer.from(sample) };
  const optimiser = await openOptimiser(await ClangCommand.open(source, withoutLto(args), context), firstId);
  if ('diagnoses' in optimiser) return [{ steps: optimiser.steps, on: () => optimiser }];
  const setup = linking(optimiser.setup);
  // clang gives the IR its own target, where that has none.
  const on = (input: string) => new OptStage(setup, tripleIn(input) ? input : withTargetOf(optimiser.input, input));
  const codegenId = firstId + optimiser.steps.length;
  const codegen = isLast && (await openCodegen(args, setup.linkFlags, optimiser.input, codegenId, context));
  return [{ steps: optimiser.steps, on }, ...(codegen ? [codegen] : [])];
}
