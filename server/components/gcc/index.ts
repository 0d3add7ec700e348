// The gcc command.
import type { Compiler } from '../../analysis/component';
import { singleStage } from '../../analysis/stages/chain';
import { chainOfParts, openParts, type ProgramFile } from '../../analysis/stages/parts';
import type { Chain } from '../../analysis/stages/types';
import { diagnostic } from '../../base/diagnostics';
import { sourcesOf, type Source } from '../../input/sources';
import { Cc1, type Context } from './cc1';
import { Pipeline } from './pipeline';
import {
  definesMain,
  isLto,
  linkArgsOf,
  linkAssemblies,
  programOf,
  referenceFlags,
  unoptimised,
  withoutLto,
} from './program';
import { GccStage } from './stage';

export const gcc: Compiler = {
  family: 'gcc',
  name: 'gcc',
  usualLevels: ['-O2', '-O3', '-O1', '-Os'],
  textFlags: () => ['-S'],

  unoptimised,

  async open(reproducer, args, toolchain, session) {
    const context = { toolchain, session, reproducer };
    const sources = sourcesOf(reproducer, args);
    const chain = await (sources.length > 1 ? openProgram(sources, context) : openSource(withoutLto(args), 0, context));
    return sources.some(({ args }) => args.some(isLto)) ? { ...chain, leftOut: diagnostic('gcc-lto-left-out') } : chain;
  },

  async preprocess(reproducer, args, toolchain, session) {
    const cc1 = await Cc1.open(args, { toolchain, session, reproducer });
    return (await cc1.run(cc1.command(reproducer.content.toString(), ['-E']))).process.stdout.toString();
  },
};

async function openSource(flags: string[], firstId: number, context: Context): Promise<Chain> {
  const cc1 = await Cc1.open(flags, context);
  const pipeline = await Pipeline.read(cc1, firstId);
  const input = context.reproducer.content.toString();
  const program = definesMain(input) || context.linkedWith ? programOf(input, flags, context) : undefined;
  // The search is over flags. `focus` then searches the passes that those flags leave.
  const steps = pipeline.steps.map((step) => ({ ...step, required: step.kind === 'pass' }));
  return singleStage(new GccStage({ cc1, pipeline, flags, input, program, steps, extraArgs: [] }));
}

async function openProgram(sources: Source[], context: Context): Promise<Chain> {
  const { session } = context;
  const files = sources.map(({ reproducer, name, args }): ProgramFile => ({
    heading: name,
    name,
    open: (firstId, linkedWith) => openSource(withoutLto(args), firstId, { ...context, reproducer, linkedWith }),
    async plain() {
      const cc1 = await Cc1.open(referenceFlags(args, context), { ...context, reproducer });
      const { output } = await cc1.run(cc1.command(reproducer.content.toString(), []));
      return output === undefined ? undefined : session.scratch.store(output, '.s');
    },
  }));
  const linking = { session, linkArgs: sources.flatMap(({ reproducer, args }) => linkArgsOf(reproducer, args)) };
  const parts = await openParts(files, linking);
  const hasMain = sources.some(({ reproducer }) => definesMain(reproducer.content.toString()));
  const link = hasMain ? (args: string[]) => linkAssemblies(args, context) : undefined;
  return chainOfParts(parts, { ...linking, linked: parts, link });
}
