// Runs IR through opt.
import type { Judge } from '../../analysis/judges/judge';
import type { Reproduction } from '../../analysis/reproduce/attempt';
import type { Focus, Pruned } from '../../analysis/search/focus';
import type {
  Compilation,
  Compiled,
  EventLimit,
  Explained,
  Measurable,
  Program,
  Stage,
  StepInfo,
  Variant,
} from '../../analysis/stages/types';
import { neverRan, unfinished } from '../../analysis/stages/unfinished';
import type { Command } from '../../base/process/runner';
import type { StepDiff } from '../../base/protocol/operations';
import type { Reduction } from '../../base/protocol/report';
import { rulesOf, type Rules } from '../../ir/interpreter';
import { countLines, definesMain } from '../../ir/text';
import type { Toolchain } from '../../toolchain/types';
import { changeCounterOf, eventLimitFlags } from '../llvm/counters';
import { IrStage } from '../llvm/ir-stage';
import { linkIr } from '../llvm/link';
import { librariesOfPasses, libraryOfCrash, missingCode, stepsOutsideMap } from '../llvm/missing-code';
import { narrowToFunctions } from '../llvm/narrow';
import type { PassSequence } from '../llvm/pass-sequence';
import { traceFlags } from '../llvm/pass-trace';
import { functionsOf, parsePipeline, printPipeline } from '../llvm/pipeline';
import { reduceToLitTest } from '../llvm/reduce';
import { reduceQuickly } from '../llvm/reduce/llvm-reduce';
import { passTests } from '../llvm/regression-tests';
import { LlvmTool, type Context } from '../llvm/tools';
import { hasCounterRanges, hasWorkingCounters } from '../llvm/versions/abilities';
import { middleEnd } from './component';
import { explainIr } from './explain';
import { focusInOpt } from './focus';
import { idleStepsIn, withMarkers } from './idle-steps';
import { optLitTool } from './lit-tool';

const linesOfSmallInput = 40;
const stepsOfShortPipeline = 16;

export interface OptSetup extends Context {
  opt: LlvmTool;
  sequence: PassSequence;
  /** Those that are not passes. */
  flags: string[];
  linkFlags: string[];
  /** The option of opt that comes nearest to the passes, where they are clang's. */
  level?: string;
  /** The user's reference command, as IR to link. */
  referenceIr?(input: string): Promise<string | undefined>;
}

/** IR under `opt`. All steps of a compile run in one process, as cached analyses carry bugs between them. */
export class OptStage extends IrStage<OptSetup> implements Measurable {
  readonly component = middleEnd;
  readonly outputExtension = '.ll';
  readonly prepareOptions = [];
  readonly refinable = true;
  protected readonly tool: LlvmTool;
  readonly program?: Program;
  private counterRanges = true;

  constructor(
    readonly setup: OptSetup,
    readonly input: string,
    readonly steps: readonly StepInfo[] = setup.sequence.steps,
  ) {
    super();
    this.tool = setup.opt;
    const link = (ir: string) => linkIr(ir, setup.linkFlags, setup);
    const reference = async (ir = input) => {
      const correct = setup.referenceIr ? await setup.referenceIr(ir) : ir;
      return correct === undefined ? undefined : link(correct);
    };
    if (definesMain(input) || setup.linkedWith) this.program = { link, reference };
  }

  get assertions(): boolean {
    const { assertions, assertionsEverywhere } = this.setup.opt.tool;
    return assertions && (assertionsEverywhere || this.unmeasuredSteps().length === 0);
  }

  get rules(): Rules {
    return rulesOf(this.setup.toolchain.version, this.setup.flags);
  }

  /** Under another setup, with all of its steps. */
  with(changes: Partial<OptSetup>, input: string): OptStage {
    return new OptStage({ ...this.setup, ...changes }, input);
  }

  withInput(input: string): OptStage {
    return new OptStage({ ...this.setup, referenceIr: undefined }, input, this.steps);
  }

  /** The same passes, or some of them, on other IR. */
  on(input: string, steps: readonly number[]): OptStage {
    const chosen = this.setup.sequence.steps.filter(({ id }) => steps.includes(id));
    return new OptStage({ ...this.setup, referenceIr: undefined }, input, chosen);
  }

  /** The same function passes outside the call graph's pass managers. This stage, where there are none. */
  withoutInliner(): OptStage {
    const { sequence } = this.setup;
    const isInside = this.steps.some(({ nesting }) => nesting.includes('cgscc'));
    if (!isInside || !this.steps.every(({ nesting }) => nesting.includes('function'))) return this;
    const flags = (steps: readonly number[]) =>
      sequence
        .flags(steps)
        .map((flag) => flag.replace(/(?<==).*/s, (text) => printPipeline(functionsOf(parsePipeline(text)))));
    return new OptStage({ ...this.setup, sequence: { ...sequence, flags } }, this.input, this.steps);
  }

  async withToolchain(toolchain: Toolchain): Promise<OptStage> {
    const opt = await LlvmTool.open('opt', { ...this.setup, toolchain });
    return new OptStage({ ...this.setup, toolchain, opt }, this.input, this.steps);
  }

  command(variant: Variant): Command {
    const { opt, sequence, flags } = this.setup;
    const passes = sequence.flags(variant.steps ?? this.steps.map(({ id }) => id));
    const extra = [...(variant.extraArgs ?? []), ...eventLimitFlags(variant.eventLimit, this.counterRanges)];
    const added = extra.filter((flag) => !flags.some((own) => own.replace(/^--/, '-') === flag));
    return opt.command([...passes, ...flags, ...added, '-S', this.inputPath(variant)], variant.timeoutSeconds);
  }

  narrow(judge: Judge): Promise<Stage> {
    return narrowToFunctions(this, judge);
  }

  /**
   * The pass after which a program misbehaves may only expose IR that an earlier one made undefined, and a test of the
   * later pass would show no bug. So unless refinement has named the wrong pass, a test starts from the user's own IR.
   */
  async focus(pruned: Pruned, judge: Judge): Promise<Focus> {
    const focus = await focusInOpt(this, pruned, judge);
    return focus.judge.runsProgram ? { ...focus, testStage: this.on(this.input, pruned.kept) } : focus;
  }

  explain(step: number, focus: Focus): Promise<Explained> {
    return explainIr(this, step, focus);
  }

  reduce(focus: Focus, original: Reproduction): Promise<Reduction> {
    return reduceToLitTest(optLitTool(this), focus, original);
  }

  async stepDiff(step: number, steps: readonly number[]): Promise<StepDiff> {
    const earlier = steps.filter((id) => id < step);
    const runs = [earlier, [...earlier, step]].map(async (prefix) => {
      const compiled = await this.compile({ steps: prefix });
      // IR that the verifier rejects is just what the user wants to see.
      const unchecked = compiled.crash && (await this.compile({ steps: prefix, extraArgs: ['-disable-verify'] }));
      return { text: compiled.output ?? unchecked?.output, process: compiled.process };
    });
    const [before, after] = await Promise.all(runs);
    if (before!.text === undefined) return neverRan('.ll');
    const ending = after!.text === undefined ? unfinished(after!.process) : { after: after!.text };
    return { before: before!.text, ...ending, extension: '.ll' };
  }

  async idleSteps(run: (traced: Compilation) => Promise<Compiled>): Promise<number[]> {
    const { pipeline, steps } = this.setup.sequence;
    if (!pipeline || this.steps.length <= stepsOfShortPipeline) return [];
    const flags = () => [`-passes=${printPipeline(withMarkers(pipeline, steps))}`, traceFlags.opt];
    const traced = new OptStage({ ...this.setup, sequence: { steps, flags } }, this.input);
    return idleStepsIn((await run(traced)).process.stderr, steps);
  }

  async reduced(trials: number, stillFails: (input: string) => Promise<boolean>): Promise<OptStage | undefined> {
    if (!this.setup.toolchain.tools['llvm-reduce'] || countLines(this.input) <= linesOfSmallInput) return undefined;
    const smaller = await reduceQuickly(this.input, stillFails, trials, this.setup);
    return countLines(smaller) < countLines(this.input) ? new OptStage(this.setup, smaller, this.steps) : undefined;
  }

  /** A debug counter that ticks in this compile, with at least its number of ticks. */
  async changeCounter(): Promise<EventLimit | undefined> {
    const { opt } = this.setup;
    const limit = changeCounterOf(this.steps.map(({ name }) => name));
    if (!limit || !(await hasWorkingCounters(opt, limit.counter, this.command({}).args))) return undefined;
    this.counterRanges = await hasCounterRanges(opt);
    return limit;
  }

  regressionTests(guilty: readonly number[]) {
    const { opt, toolchain } = this.setup;
    const names = this.steps.filter(({ id }) => guilty.includes(id)).map(({ name }) => name);
    return toolchain.sourceRoot && names.length > 0 ? passTests(names, opt, toolchain.sourceRoot) : undefined;
  }

  unmeasured(ids: readonly number[], stderr: string) {
    const { toolchain } = this.setup;
    const steps = this.unmeasuredSteps().filter(({ id }) => ids.includes(id));
    const lacking = this.probe ? steps : this.steps.filter(({ id }) => ids.includes(id));
    const libraries = [...librariesOfPasses(lacking, toolchain), ...libraryOfCrash(stderr)];
    return { passes: steps.map(({ name }) => name), code: missingCode('opt', libraries, toolchain) };
  }

  sharedCode() {
    return missingCode('opt', ['Analysis', 'Utils'], this.setup.toolchain);
  }

  private unmeasuredSteps(): StepInfo[] {
    const { sourceRoot } = this.setup.toolchain;
    return this.probe && sourceRoot ? stepsOutsideMap(this.steps, this.probe.map, sourceRoot) : [];
  }
}
