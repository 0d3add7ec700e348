import { irText } from '../../ir/text';
import type { Reproducer } from '../../reproducer/types';
import { singleStage } from '../chain';
import { refusal } from '../refusal';
import type { Chain, Compiler, Stage } from '../types';
import { openClang } from './clang-chain';
import { ClangCommand } from './driver-stage';
import { linkFlagsForIr } from './link';
import { LlcStage, setUpLlc } from './llc-stage';
import { OptStage } from './opt-stage';
import { resolveSequence, type PassSequence } from './pass-sequence';
import { LlvmTool, withoutFileNames, type Context } from './tools';

export const llvm: Compiler = {
  family: 'llvm',
  names: ['opt', 'llc', 'clang'],

  usualFlags({ compiler }) {
    const levels = compiler === 'llc' ? ['-O2', '-O0', '-O1', '-O3'] : ['-O2', '-O3', '-O1', '-Os', '-Oz'];
    return levels.map((level) => [level]);
  },

  async open(reproducer, args, toolchain, session) {
    const context = { toolchain, session };
    if (reproducer.compiler === 'clang') {
      return openClang(await ClangCommand.open(reproducer, args, context));
    }
    const ir = await textualIr(reproducer, context);
    return reproducer.compiler === 'llc' ? singleStage(await openLlc(ir, args, context)) : openOpt(ir, args, context);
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

async function openOpt(ir: string, args: string[], context: Context): Promise<Chain> {
  const { scratch, judging } = context.session;
  const opt = await LlvmTool.open('opt', context);
  const { sequence, flags, unexpanded, note } = await resolveSequence(opt, args, scratch.store(ir, '.ll'));
  const { reference } = judging;
  const referenceIr =
    reference &&
    (async (input: string) => (await opt.run(opt.command([...reference, '-S', scratch.store(input, '.ll')]))).output);
  const setup = { ...context, opt, flags, linkFlags: linkFlagsForIr(ir, flags), referenceIr };
  const running = (sequence: PassSequence) => ({
    ...singleStage(new OptStage({ ...setup, sequence }, ir)),
    notes: note ? [note] : [],
  });
  return { ...running(sequence), literal: unexpanded && (() => running(unexpanded)) };
}

async function openLlc(ir: string, flags: string[], context: Context): Promise<Stage> {
  const llc = await LlvmTool.open('llc', context);
  const referenceFlags = context.session.judging.reference ?? [
    ...flags.filter((flag) => !/^--?O=?\d$/.test(flag)),
    '-O0',
  ];
  const linkFlags = linkFlagsForIr(ir, flags);
  return new LlcStage(await setUpLlc({ ...context, llc, flags, linkFlags, referenceFlags }, ir, 0), ir);
}
