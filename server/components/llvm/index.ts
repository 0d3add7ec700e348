import { isMir } from '../../ir/mir';
import { irText } from '../../ir/text';
import type { Reproducer } from '../../input/types';
import { singleStage } from '../../analysis/stages/chain';
import { sourcesOf, type Source } from '../../analysis/stages/parts';
import { refusal } from '../../analysis/stages/refusal';
import type { Chain, Compiler } from '../../analysis/stages/types';
import { openClang, openOptimiser } from '../clang/chain';
import { ltoModeOf, unoptimised } from '../clang/flags';
import { linkTimeModeOf, openProgram } from '../clang/program';
import { ClangCommand } from '../clang/driver-stage';
import { openOpt, setUpLlcCommand } from './ir-commands';
import { LlcStage } from '../llvm-codegen/stage';
import { refuseFaultyMir } from './mir';
import { namedPassFlags } from '../llvm-opt/named-passes';
import { openPipe } from './pipe';
import { LlvmTool, withoutFileNames, type Context } from './tools';

const withoutLink = 'The command with -flto does not link, so only its pre-link passes run, and no link-time ones.';

export const llvm: Compiler = {
  family: 'llvm',
  names: ['opt', 'llc', 'clang'],

  usualFlags({ compiler }) {
    const levels = compiler === 'llc' ? ['-O2', '-O0', '-O1', '-O3'] : ['-O2', '-O3', '-O1', '-Os', '-Oz'];
    return levels.map((level) => [level]);
  },

  async namedFlags({ leads, content }, toolchain, session) {
    return leads?.words.length ? namedPassFlags(leads, content.toString('latin1'), { toolchain, session }) : [];
  },

  unoptimised,

  async open(reproducer, args, toolchain, session) {
    const context = { toolchain, session };
    const sources = sourcesOf(reproducer, args);
    const [first] = sources as [Source];
    const isClang = reproducer.compiler === 'clang';
    const links = isClang && (sources.length > 1 || linkTimeModeOf(first));
    const chain = await (links ? openProgram(sources, openSource, context) : openSource(first, 0, context));
    if (isClang && ltoModeOf(args) && !linkTimeModeOf(first)) return { ...chain, notes: [withoutLink] };
    const piped = reproducer.laterStages?.some((later) => later.compiler === 'clang' && ltoModeOf(later.args));
    return piped ? { ...chain, leftOut: '-flto is left out of a clang that reads piped IR.' } : chain;
  },

  async preprocess(reproducer, args, toolchain, session) {
    const command = await ClangCommand.open(reproducer, args, { toolchain, session });
    return (await command.clang.run(command.command(['-E']))).process.stdout.toString();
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
