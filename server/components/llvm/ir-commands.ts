// Sets up the commands of opt and llc on IR.
import { singleStage } from '../../analysis/stages/chain';
import type { Chain } from '../../analysis/stages/types';
import { irIn } from '../../ir/mir';
import { setUpLlc, type LlcSetup } from '../llvm-codegen/stage';
import { OptStage, type OptSetup } from '../llvm-opt/stage';
import { linkFlagsForIr } from './link';
import { startsMidway } from './mir';
import { numberedFrom, resolveSequence } from './pass-sequence';
import { LlvmTool, type Context } from './tools';

/** An `opt` command, for IR with the target of `ir`. */
export async function setUpOptCommand(ir: string, args: readonly string[], firstId: number, context: Context) {
  const opt = await LlvmTool.open('opt', context);
  const { sequence, flags, ...rest } = await resolveSequence(opt, args, context.session.scratch.store(ir, '.ll'));
  const linkFlags = linkFlagsForIr(ir, flags);
  const setup: OptSetup = { ...context, opt, sequence: numberedFrom(firstId, sequence), flags, linkFlags };
  return { setup, ...rest };
}

export async function openOpt(ir: string, args: string[], context: Context): Promise<Chain> {
  const { scratch, judging } = context.session;
  const { setup, unexpanded, note } = await setUpOptCommand(ir, args, 0, context);
  const { opt } = setup;
  const { reference } = judging;
  const referenceIr =
    reference &&
    (async (input: string) => (await opt.run(opt.command([...reference, '-S', scratch.store(input, '.ll')]))).output);
  const running = (sequence = setup.sequence) => ({
    ...singleStage(new OptStage({ ...setup, sequence, referenceIr }, ir)),
    diagnostics: note ? [note] : [],
  });
  return { ...running(), literal: unexpanded && (() => running(unexpanded)) };
}

/** An `llc` command, for IR or MIR with the target of `input`. */
export async function setUpLlcCommand(
  input: string,
  flags: string[],
  firstId: number,
  context: Context,
  reference?: string[],
): Promise<LlcSetup> {
  const llc = await LlvmTool.open('llc', context);
  // At -O0 the pass to start from may not be in the pipeline.
  const plain = startsMidway(flags)
    ? [...flags, '-opt-bisect-limit=0']
    : [...flags.filter((flag) => !/^--?O=?\d$/.test(flag)), '-O0'];
  const ir = irIn(input);
  const linkFlags = linkFlagsForIr(ir, flags);
  return setUpLlc({ ...context, llc, flags, linkFlags, referenceFlags: reference ?? plain }, ir, firstId);
}
