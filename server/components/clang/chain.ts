// Takes a clang command apart into its front end, opt and llc.
import { memoize } from 'lodash-es';
import type { Judge } from '../../analysis/judges/judge';
import { chainOf, singleStage } from '../../analysis/stages/chain';
import { isRefusal, refusal } from '../../analysis/stages/refusal';
import type { Chain, Compiled, LaterStage, Program, Stage } from '../../analysis/stages/types';
import { diagnostic } from '../../base/diagnostics';
import { definesMain, withoutOrigin } from '../../ir/text';
import { openProbe } from '../../toolchain/coverage/probes';
import { LlcStage, setUpLlc } from '../llvm-codegen/stage';
import { OptStage } from '../llvm-opt/stage';
import { linkAssembly, linkIr } from '../llvm/link';
import { numberedFrom, parsePrintedPipeline, pipelineSequence } from '../llvm/pass-sequence';
import { splitProgram } from '../llvm/split-program';
import { LlvmTool, type Context } from '../llvm/tools';
import { DriverStage, type ClangCommand } from './driver-stage';
import { ltoModeOf, stageFlags } from './flags';
import { FrontEndStage } from './front-end/stage';

/** Takes a clang compile apart: its front end runs once, and `opt` and `llc` do the rest in every trial. */
export async function openClang(command: ClangCommand, firstId = 0): Promise<Chain> {
  const optimiser = await openOptimiser(command, firstId);
  if ('diagnoses' in optimiser) return singleStage(optimiser);
  const { args, linkFlags } = command;
  const onwards = async (first: OptStage, programOf: (link: Program['link']) => Program | undefined) => {
    const { toolchain, session, linkedWith } = first.setup;
    const codegen = await openCodegen(args, linkFlags, first.input, firstId + first.steps.length, {
      toolchain,
      session,
      linkedWith,
    });
    return chainToAssembly(first, [], codegen, programOf, first.setup);
  };
  const reopen = async (ir: string, context: Context) => {
    const first = optimiser.with({ ...context, opt: await LlvmTool.open('opt', context) }, ir);
    return onwards(first, (link) => first.program && { ...first.program, link });
  };
  return {
    ...(await onwards(optimiser, (link) => optimiser.program && command.program(link))),
    literal: () => singleStage(new DriverStage(command, definesMain(optimiser.input))),
    earlier: () => FrontEndStage.open(command, 0),
    narrowed: memoize((judge: Judge) => splitProgram(optimiser, reopen, judge)),
  };
}

/** clang's passes on what its front end gives, or the front end itself where that fails. */
export async function openOptimiser(command: ClangCommand, firstId: number): Promise<OptStage | FrontEndStage> {
  const { clang, context, reproducer, linkFlags } = command;
  const { toolchain, session } = context;
  // Listing the passes needs no code, and a large file takes long to parse.
  const listing = command.command(['-mllvm', '-print-pipeline-passes', '-emit-llvm']);
  const empty = session.scratch.store('', `.${reproducer.language.replace('bc', 'll')}`);
  const [frontEnd, printed] = await Promise.all([
    runFrontEnd(command),
    clang.run({ ...listing, args: listing.args.with(-3, empty) }),
    // A session keeps the block maps that it has read, so they load while clang runs.
    ...[toolchain.tools.opt, toolchain.tools.llc].map((tool) => tool && openProbe(tool, session)),
  ]);
  if (isRefusal(frontEnd)) throw refusal('clang', reproducer.name, frontEnd, session);
  if (frontEnd.output === undefined) return FrontEndStage.open(command, firstId, frontEnd);

  const opt = await LlvmTool.open('opt', context);
  const pipeline = parsePrintedPipeline(printed.output?.trim() || (await pipelineByLevel(opt, command)));
  // clang adds these around its passes, as opt does.
  const passes = pipelineSequence(pipeline.filter(({ text }) => text !== 'verify' && text !== 'print'));
  const sequence = numberedFrom(firstId, passes);
  const { opt: flags, llc } = stageFlags(command.args);
  return new OptStage({ ...context, opt, sequence, flags, linkFlags, level: llc[0] }, withoutOrigin(frontEnd.output));
}

async function runFrontEnd(command: ClangCommand): Promise<Compiled> {
  const tool = await LlvmTool.measured('clang', command.context);
  const run = (...extra: string[]) =>
    tool.run(FrontEndStage.commandOf(command, tool, ['-Xclang', '-disable-llvm-passes', '-emit-llvm', ...extra]));
  const compiled = await run();
  // A warning that is made an error is no reason to leave the passes unexamined.
  return isRefusal(compiled) && command.args.some((arg) => /^--?(Werror|pedantic-errors)/.test(arg))
    ? run('-w')
    : compiled;
}

/** Before version 17, clang cannot print its pipeline. */
function pipelineByLevel(opt: LlvmTool, { args, context }: ClangCommand): Promise<string> {
  const level = (args.findLast((arg) => /^-O[sz]$/.test(arg)) ?? stageFlags(args).llc[0]!).slice(1);
  const name = { full: 'lto-pre-link', thin: 'thinlto-pre-link', none: 'default' }[ltoModeOf(args) ?? 'none'];
  const empty = context.session.scratch.store('', '.ll');
  return opt.ask(`-passes=${name}<${level}>`, '-print-pipeline-passes', '-disable-verify', '-disable-output', empty);
}

/** What clang's code generator does under these flags, on IR for the target of `ir`. */
export async function openCodegen(
  args: readonly string[],
  linkFlags: string[],
  ir: string,
  firstId: number,
  context: Context,
): Promise<LaterStage | undefined> {
  if (!context.toolchain.tools.llc) return undefined;
  const llc = await LlvmTool.open('llc', context);
  const flags = stageFlags(args).llc;
  const setup = await setUpLlc(
    { ...context, llc, flags, linkFlags, referenceFlags: flags.with(0, '-O0') },
    ir,
    firstId,
  );
  return { steps: setup.allSteps, on: (input) => new LlcStage(setup, input) };
}

/** Stages that give IR, and then the code generator. `programOf` is told how to link the output that is judged. */
export function chainToAssembly(
  first: Stage,
  between: readonly LaterStage[],
  codegen: LaterStage | undefined,
  programOf: (link: Program['link']) => Program | undefined,
  context: Context & { linkFlags: string[] },
): Chain {
  // A test script is written for what opt prints, as it would be for llvm-reduce.
  const endsWithIr = !codegen || context.session.judging.testScript !== undefined;
  const chain = chainOf(first, codegen ? [...between, codegen] : between, {
    judgedStage: between.length + (endsWithIr ? 0 : 1),
    outputExtension: endsWithIr ? '.ll' : '.s',
    program: programOf((output) => (endsWithIr ? linkIr : linkAssembly)(output, context.linkFlags, context)),
  });
  return codegen ? chain : { ...chain, diagnostics: [diagnostic('no-llc')] };
}
