// Opens a command of opt, llc or clang as a chain of stages.
import type { Compiler } from '../../analysis/component';
import { singleStage } from '../../analysis/stages/chain';
import { refusal } from '../../analysis/stages/refusal';
import type { Chain } from '../../analysis/stages/types';
import { diagnostic } from '../../base/diagnostics';
import { sourcesOf, type Source } from '../../input/sources';
import type { Reproducer } from '../../input/types';
import { isMir } from '../../ir/mir';
import { irText } from '../../ir/text';
import { openClang, openOptimiser } from '../clang/chain';
import { ClangCommand } from '../clang/driver-stage';
import { ltoModeOf, unoptimised } from '../clang/flags';
import { linkTimeModeOf, openProgram } from '../clang/program';
import { LlcStage } from '../llvm-codegen/stage';
import { withDrivers } from './c-driver';
import { impliedTarget } from './implied-target';
import { openOpt, setUpLlcCommand } from './ir-commands';
import { refuseFaultyMir } from './mir';
import { openPipe } from './pipe';
import { LlvmTool, withoutFileNames, type Context } from './tools';

export const usualLevels = ['-O2', '-O3', '-O1', '-Os', '-Oz'];

/** The commands of all three tools can be piped into each other, so they are opened in one way. */
export const llvmCompiler: Pick<Compiler, 'family' | 'unoptimised' | 'open' | 'impliedTarget'> = {
  family: 'llvm',
  unoptimised,
  impliedTarget,
  async open(reproducer, args, toolchain, session) {
    const context = { toolchain, session, linkedWith: reproducer.linkedWith };
    const sources = sourcesOf(reproducer, args);
    const [first] = sources as [Source];
    const isClang = reproducer.compiler === 'clang';
    const links = isClang && (sources.length > 1 || linkTimeModeOf(first));
    const drivers = isClang ? [] : sources.slice(1);
    if (drivers.length)
      first.reproducer = await withDrivers(first, await textualIr(first.reproducer, context), drivers, context);
    const chain = await (links ? openProgram(sources, openSource, context) : openSource(first, 0, context));
    if (isClang && ltoModeOf(args) && !linkTimeModeOf(first))
      return { ...chain, diagnostics: [diagnostic('lto-without-link')] };
    const piped = reproducer.laterStages?.some((later) => later.compiler === 'clang' && ltoModeOf(later.args));
    return piped ? { ...chain, leftOut: diagnostic('piped-lto-left-out') } : chain;
  },
};

async function textualIr({ language, content, name }: Reproducer, context: Context): Promise<string> {
  if (language !== 'bc') return irText(content);
  const opt = await LlvmTool.open('opt', context);
  const path = context.session.scratch.store(content, '.bc');
  const printed = withoutFileNames(await opt.run(opt.command(['-S', '-preserve-ll-uselistorder', path])), path);
  if (printed.output === undefined) throw refusal('opt', name, printed, context.session);
  return printed.output;
}

/** One source under its command, and those that take its output. */
async function openSource({ reproducer, args }: Source, firstId: number, context: Context): Promise<Chain> {
  const isPiped = !!reproducer.laterStages?.length;
  if (reproducer.compiler === 'clang') {
    const clang = await ClangCommand.open(reproducer, args, context);
    if (!isPiped) return openClang(clang, firstId);
    return openPipe(await openOptimiser(clang, firstId), reproducer, args, clang, firstId, context);
  }
  const input = await textualIr(reproducer, context);
  const chain = await (reproducer.compiler === 'llc' ? openLlc : openOpt)(input, args, context, reproducer.name);
  return isPiped ? openPipe(chain.first, reproducer, args, undefined, firstId, context) : chain;
}

async function openLlc(input: string, flags: string[], context: Context, name: string): Promise<Chain> {
  const stage = new LlcStage(await setUpLlcCommand(input, flags, 0, context, context.session.judging.reference), input);
  if (isMir(input)) await refuseFaultyMir(stage, name);
  return singleStage(stage);
}
