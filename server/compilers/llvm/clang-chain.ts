import { openProbe } from '../../coverage/probes';
import { chainOf, singleStage } from '../chain';
import { isRefusal, refusal } from '../refusal';
import type { Chain } from '../types';
import { stageFlags } from './clang-flags';
import { DriverStage, type ClangCommand } from './driver-stage';
import { definesMain, withoutOrigin } from '../../ir/text';
import { linkAssembly } from './link';
import { LlcStage, setUpLlc, type LlcSetup } from './llc-stage';
import { OptStage } from './opt-stage';
import { parsePrintedPipeline, pipelineSequence } from './pass-sequence';
import { LlvmTool } from './tools';

/** Takes a clang compile apart: its front end runs once, and `opt` and `llc` do the rest in every trial. */
export async function openClang(command: ClangCommand): Promise<Chain> {
  const { clang, context, reproducer, linkFlags } = command;
  const { toolchain, session } = context;
  // Listing the passes needs no code, and a large file takes long to parse.
  const listing = command.command(['-mllvm', '-print-pipeline-passes', '-emit-llvm']);
  const empty = session.scratch.store('', `.${reproducer.language}`);
  const [frontEnd, printed] = await Promise.all([
    clang.run(command.command(['-Xclang', '-disable-llvm-passes', '-emit-llvm'])),
    clang.run({ ...listing, args: listing.args.with(-3, empty) }),
    // A session keeps the block maps that it has read, so they load while clang runs.
    ...[toolchain.tools.opt, toolchain.tools.llc].map((tool) => tool && openProbe(tool, session)),
  ]);
  if (isRefusal(frontEnd)) throw refusal('clang', reproducer.name, frontEnd, session);
  if (frontEnd.output === undefined) return singleStage(new DriverStage(command, 'front end', false));

  const ir = withoutOrigin(frontEnd.output);
  const flags = stageFlags(command.args);
  const opt = await LlvmTool.open('opt', context);
  const pipeline = parsePrintedPipeline(printed.output?.trim() || (await pipelineByLevel(opt, command)));
  // clang adds these around its passes, as opt does.
  const sequence = pipelineSequence(pipeline.filter(({ text }) => text !== 'verify' && text !== 'print'));
  const optimiser = new OptStage({ ...context, opt, sequence, flags: flags.opt, linkFlags }, ir);
  if (!toolchain.tools.llc) {
    session.notes.add('The toolchain has no llc, so code generation has no steps of its own.');
    return clangChain(command, optimiser, undefined);
  }
  const llc = await LlvmTool.open('llc', context);
  const referenceFlags = flags.llc.with(0, '-O0');
  const codegen = await setUpLlc(
    { ...context, llc, flags: flags.llc, linkFlags, referenceFlags },
    ir,
    sequence.steps.length,
  );
  return clangChain(command, optimiser, codegen);
}

/** Before version 17, clang cannot print its pipeline. */
function pipelineByLevel(opt: LlvmTool, { args, context }: ClangCommand): Promise<string> {
  const level = args.findLast((arg) => /^-O[sz]$/.test(arg)) ?? stageFlags(args).llc[0]!;
  const empty = context.session.scratch.store('', '.ll');
  return opt.ask(level, '-print-pipeline-passes', '-disable-verify', '-disable-output', empty);
}

function clangChain(clang: ClangCommand, optimiser: OptStage, codegen: LlcSetup | undefined): Chain {
  const later = codegen ? [{ steps: codegen.allSteps, on: (ir: string) => new LlcStage(codegen, ir) }] : [];
  // A test script is written for what opt prints, as it would be for llvm-reduce.
  const endsWithIr = !codegen || clang.context.session.judging.testScript !== undefined;
  const linkOutput = (assembly: string) => linkAssembly(assembly, clang.linkFlags, clang.context);
  const chain = chainOf(optimiser, later, {
    judgedStage: endsWithIr ? 0 : 1,
    outputExtension: endsWithIr ? '.ll' : '.s',
    program: optimiser.program && clang.program(endsWithIr ? optimiser.program.link : linkOutput),
  });
  return { ...chain, literal: () => singleStage(new DriverStage(clang, 'clang', definesMain(optimiser.input))) };
}
