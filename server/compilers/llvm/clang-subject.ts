import { openProbe } from '../../coverage/probes';
import type { StepDiff } from '../../protocol/operations';
import { isRefusal, refusal } from '../refusal';
import type { Compiled, Oracle, StepInfo, Subject, Variant } from '../types';
import { stageFlags } from './clang-flags';
import { DriverSubject, type ClangCommand } from './driver-subject';
import { withoutOrigin } from '../../ir/text';
import { definesMain, linkAssembly } from './link';
import { LlcSubject, setUpLlc, type LlcSetup } from './llc-subject';
import { OptSubject } from './opt-subject';
import { parsePrintedPipeline, pipelineSequence } from './pass-sequence';
import { LlvmTool } from './tools';

/** Takes a clang compile apart: its front end runs once, and `opt` and `llc` do the rest in every trial. */
export async function openClang(command: ClangCommand): Promise<Subject> {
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
  if (frontEnd.output === undefined) return new DriverSubject(command, 'front end', false);

  const ir = withoutOrigin(frontEnd.output);
  const flags = stageFlags(command.args);
  const opt = await LlvmTool.open('opt', context);
  const pipeline = parsePrintedPipeline(printed.output?.trim() || (await pipelineByLevel(opt, command)));
  // clang adds these around its passes, as opt does.
  const sequence = pipelineSequence(pipeline.filter(({ text }) => text !== 'verify' && text !== 'print'));
  const optimiser = new OptSubject({ ...context, opt, sequence, flags: flags.opt, linkFlags }, ir);
  if (!toolchain.tools.llc) {
    session.notes.add('The toolchain has no llc, so code generation has no steps of its own.');
    return new ClangSubject(command, optimiser, undefined);
  }
  const llc = await LlvmTool.open('llc', context);
  const referenceFlags = flags.llc.with(0, '-O0');
  const codegen = await setUpLlc(
    { ...context, llc, flags: flags.llc, linkFlags, referenceFlags },
    ir,
    sequence.steps.length,
  );
  return new ClangSubject(command, optimiser, codegen);
}

/** Before version 17, clang cannot print its pipeline. */
function pipelineByLevel(opt: LlvmTool, { args, context }: ClangCommand): Promise<string> {
  const level = args.findLast((arg) => /^-O[sz]$/.test(arg)) ?? stageFlags(args).llc[0]!;
  const empty = context.session.scratch.store('', '.ll');
  return opt.ask(level, '-print-pipeline-passes', '-disable-verify', '-disable-output', empty);
}

/** The whole compile. It only serves to find the failure: the search goes on in the stage at fault. */
class ClangSubject implements Subject {
  readonly steps: readonly StepInfo[];
  readonly input: string;
  readonly outputExtension: string;
  readonly program: Subject['program'];
  private readonly stoppedInOptimiser = new WeakSet<Compiled>();

  constructor(
    private readonly clang: ClangCommand,
    private readonly optimiser: OptSubject,
    private readonly codegen: LlcSetup | undefined,
  ) {
    this.steps = [...optimiser.steps, ...(codegen?.allSteps ?? [])];
    this.input = optimiser.input;
    // A test script is written for what opt prints, as it would be for llvm-reduce.
    const endsWithIr = !codegen || clang.context.session.options.testScript !== undefined;
    this.outputExtension = endsWithIr ? '.ll' : '.s';
    const linkOutput = (assembly: string) => linkAssembly(assembly, clang.linkFlags, clang.context);
    if (optimiser.program) this.program = clang.program(endsWithIr ? optimiser.program.link : linkOutput);
  }

  get assertions(): boolean {
    return this.optimiser.assertions;
  }

  async compile(variant: Variant): Promise<Compiled> {
    const optimised = await this.optimiser.compile(variant);
    if (optimised.output === undefined) this.stoppedInOptimiser.add(optimised);
    if (optimised.output === undefined || this.outputExtension === '.ll') return optimised;
    return this.backEnd(optimised.output).compile({ ...variant, input: undefined });
  }

  /** Blames the IR only if it is wrong however it is translated, lest passes be blamed for what they merely expose. */
  async stageAtFault(oracle: Oracle, failing: Compiled): Promise<Subject> {
    if (this.outputExtension === '.ll' || this.stoppedInOptimiser.has(failing)) return this.optimiser;
    const { outcome, compiled } = await oracle.trial(this.optimiser, {});
    if (compiled.output === undefined) return this.optimiser;
    const backEnd = this.backEnd(compiled.output);
    const isIrWrong = outcome === 'fail' && !(await backEnd.passesWithoutCombining(oracle));
    if (isIrWrong) return this.optimiser;
    this.clang.context.session.notes.add('The optimised IR is sound, so the fault lies in code generation.');
    return backEnd;
  }

  async stageOf(step: number, steps: readonly number[]): Promise<Subject> {
    if (step < this.optimiser.steps.length) return this.optimiser;
    return this.backEnd((await this.optimiser.compile({ steps })).output ?? this.input);
  }

  async stepDiff(step: number, steps: readonly number[]): Promise<StepDiff> {
    return (await this.stageOf(step, steps)).stepDiff(step, steps);
  }

  fallback = () => new DriverSubject(this.clang, 'clang', definesMain(this.input));
  command: Subject['command'] = (variant) => this.optimiser.command(variant);
  focus: Subject['focus'] = (pruned, oracle) => this.optimiser.focus(pruned, oracle);
  counters = async () => [];
  witnesses = () => [];
  regressionTests = () => undefined;
  layer = () => 0;

  private backEnd(ir: string): LlcSubject {
    return new LlcSubject(this.codegen!, ir);
  }
}
