// The gcc command.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Compiler } from '../../analysis/component';
import type { Session } from '../../analysis/session';
import { singleStage } from '../../analysis/stages/chain';
import { chainOfParts, openParts, type ProgramFile } from '../../analysis/stages/parts';
import type { Chain } from '../../analysis/stages/types';
import { diagnostic } from '../../base/diagnostics';
import { isCxx } from '../../input/language';
import { sourcesOf, type Source } from '../../input/sources';
import { Toolchain } from '../../toolchain/types';
import { Cc1, type Context } from './cc1';
import { CxxFrontEndStage } from './cxx-front-end';
import { narrowSource } from './narrow';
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

  async open(reproducer, args, given, session) {
    const sources = sourcesOf(reproducer, args);
    const toolchain = await ableToCompile(sources, given, session);
    const context = { toolchain, session, reproducer, linkedWith: reproducer.linkedWith };
    const opened = await (sources.length > 1
      ? openProgram(sources, context)
      : openSource(withoutLto(args), 0, context));
    const borrowed =
      toolchain === given ? [] : [diagnostic('system-gxx-used', { toolchain: given.id, version: toolchain.version })];
    const chain = { ...opened, diagnostics: [...(opened.diagnostics ?? []), ...borrowed] };
    return sources.some(({ args }) => args.some(isLto)) ? { ...chain, leftOut: diagnostic('gcc-lto-left-out') } : chain;
  },

  async preprocess(reproducer, args, toolchain, session) {
    const able = await ableToCompile(sourcesOf(reproducer, args), toolchain, session);
    const cc1 = await Cc1.open(args, { toolchain: able, session, reproducer });
    return preprocessed(reproducer.content.toString(), cc1);
  },
};

const preprocessed = async (source: string, cc1: Cc1) =>
  (await cc1.run(cc1.command(source, ['-E']))).process.stdout.toString();

/** Many of GCC's tests take their `main` from another test that they include, or from a macro. */
const hasMain = async (source: string, cc1: Cc1) =>
  definesMain(source) || (/^\s*#\s*(include|define)/m.test(source) && definesMain(await preprocessed(source, cc1)));

/** A GCC that Faultline has built compiles only C. */
async function ableToCompile(sources: Source[], toolchain: Toolchain, session: Session): Promise<Toolchain> {
  const { cc1 } = toolchain.tools;
  const lacksCxx = cc1 && !existsSync(join(dirname(cc1.path), 'cc1plus'));
  const needsCxx = sources.some(({ reproducer }) => isCxx(reproducer.language));
  return (lacksCxx && needsCxx && (await session.compilers.stock('gcc'))) || toolchain;
}

async function openSource(flags: string[], firstId: number, context: Context): Promise<Chain> {
  const cc1 = await Cc1.open(flags, context);
  const frontEnd = isCxx(context.reproducer.language) ? new CxxFrontEndStage(cc1, flags, firstId) : undefined;
  const [pipeline, isInFrontEnd] = await Promise.all([Pipeline.read(cc1, firstId), frontEnd?.crashes()]);
  if (isInFrontEnd) return singleStage(frontEnd!);
  const input = context.reproducer.content.toString();
  const program = context.linkedWith || (await hasMain(input, cc1)) ? programOf(input, flags, context) : undefined;
  // The search is over flags. `focus` then searches the passes that those flags leave.
  const steps = pipeline.steps.map((step) => ({ ...step, required: step.kind === 'pass' }));
  const chain = singleStage(new GccStage({ cc1, pipeline, flags, input, program, steps, extraArgs: [] }));
  if (isCxx(context.reproducer.language)) return chain;
  const reopen = (text: string, more: string[] = []) => {
    const linkedWith = async () => [
      ...((await context.linkedWith?.()) ?? linkArgsOf(context.reproducer, flags)),
      ...more,
    ];
    return openSource(flags, firstId, {
      ...context,
      linkedWith,
      reproducer: { ...context.reproducer, content: Buffer.from(text) },
    });
  };
  return { ...chain, narrowed: (judge) => narrowSource(input, flags, context, reopen, judge) };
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
  const mains = await session.runner.map(sources, async ({ reproducer, args }) =>
    hasMain(reproducer.content.toString(), await Cc1.open(withoutLto(args), { ...context, reproducer })),
  );
  const link = mains.includes(true) ? (args: string[]) => linkAssemblies(args, context) : undefined;
  return chainOfParts(parts, { ...linking, linked: parts, link });
}
