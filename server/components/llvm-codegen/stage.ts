// Runs IR or MIR through llc.
import { explainByDumps } from '../../analysis/explain';
import type { Judge } from '../../analysis/judges/judge';
import type { Reproduction } from '../../analysis/reproduce/attempt';
import type { Focus, Pruned } from '../../analysis/search/focus';
import type { Compiled, Explained, Measurable, Program, Stage, Variant } from '../../analysis/stages/types';
import { neverRan, unfinished } from '../../analysis/stages/unfinished';
import type { Command } from '../../base/process/runner';
import type { StepDiff } from '../../base/protocol/operations';
import type { Reduction } from '../../base/protocol/report';
import { irIn, isMir } from '../../ir/mir';
import { definesMain, tripleIn } from '../../ir/text';
import type { Toolchain } from '../../toolchain/types';
import { eventLimitFlags, passRunCounter, passRuns } from '../llvm/counters';
import { IrStage } from '../llvm/ir-stage';
import { linkAssembly } from '../llvm/link';
import { sampleAtStart, startsMidway, stepsOfNamedPasses, withNamedPasses, writesMir } from '../llvm/mir';
import { librariesOfPasses, libraryOfCrash, missingCode, stepsOutsideMap } from '../llvm/missing-code';
import { narrowToFunctions } from '../llvm/narrow';
import { reduceToLitTest } from '../llvm/reduce';
import { targetTests } from '../llvm/regression-tests';
import { LlvmTool, type Context } from '../llvm/tools';
import { hasCounterRanges, hasWorkingCounters, sampleFunction } from '../llvm/versions/abilities';
import { architectureOf, targetOf } from '../llvm/versions/targets';
import { backEnd } from './component';
import { explainInside } from './explain';
import { focusInLlc, type LlcFocus } from './focus';
import { machineCodeOf } from './harness';
import { dagsAround, traceOf } from './isel';
import { llcLitTool } from './lit-tool';
import { isInstructionSelection, listCodegenSteps, stopsBisection, type CodegenStep } from './steps';

export interface LlcSetup extends Context {
  llc: LlvmTool;
  flags: string[];
  linkFlags: string[];
  /** Flags with which `llc` translates correctly. */
  referenceFlags: string[];
  allSteps: CodegenStep[];
  /** Whether it has debug output, and a probe that leaves marks in it. */
  canTrace?: boolean;
}

export async function setUpLlc(setup: Omit<LlcSetup, 'allSteps'>, ir: string, firstId: number): Promise<LlcSetup> {
  const triple = tripleIn(ir) ? `target triple = "${tripleIn(ir)}"` : '';
  const path = setup.session.scratch.store(triple + sampleFunction, '.ll');
  const target = targetOf(architectureOf(ir, setup.flags));
  const { probe, tool } = setup.llc;
  const canTrace = tool.assertions && probe?.map.defines?.('SelectionDAG::Combine');
  const named = stepsOfNamedPasses(setup.flags, firstId);
  if (named) return { ...setup, canTrace, allSteps: named };
  const sample = await sampleAtStart({ ...setup, path, target }, (mir) => setup.session.scratch.store(mir, '.mir'));
  return { ...setup, canTrace, allSteps: await listCodegenSteps(sample, firstId, !!canTrace) };
}

/** IR or MIR under `llc`. Only passes that a flag can skip, or that the command names, are left out. */
export class LlcStage extends IrStage<LlcSetup> implements Measurable {
  readonly component = backEnd;
  readonly generatesCode = true;
  readonly outputExtension: string;
  protected readonly tool: LlvmTool;
  readonly assertions: boolean;
  readonly program?: Program;

  constructor(
    readonly setup: LlcSetup,
    readonly input: string,
    readonly steps: readonly CodegenStep[] = setup.allSteps,
  ) {
    super();
    const { llc, linkFlags, referenceFlags } = setup;
    this.outputExtension = writesMir(setup.flags) ? '.mir' : '.s';
    this.tool = llc;
    this.assertions = llc.tool.assertions;
    const link = (assembly: string) => linkAssembly(assembly, [...linkFlags, ...placement(setup.flags)], setup);
    const reference = async (input?: string) => {
      const { output } = await llc.run(llc.command([...referenceFlags, this.inputPath({ input }), '-o', '-']));
      return output === undefined
        ? undefined
        : linkAssembly(output, [...linkFlags, ...placement(referenceFlags)], setup);
    };
    if (!writesMir(setup.flags) && (definesMain(irIn(input)) || setup.linkedWith)) this.program = { link, reference };
  }

  get prepareOptions(): string[] {
    return ['--backend', this.target ?? []].flat();
  }

  /** Under another setup, with all of its steps. */
  with(changes: Partial<LlcSetup>, input: string): LlcStage {
    return new LlcStage({ ...this.setup, ...changes }, input);
  }

  withInput(input: string): LlcStage {
    return new LlcStage(this.setup, input, this.steps);
  }

  get target(): string | undefined {
    return targetOf(architectureOf(irIn(this.input), this.setup.flags));
  }

  async withToolchain(toolchain: Toolchain): Promise<LlcStage> {
    const llc = await LlvmTool.open('llc', { ...this.setup, toolchain });
    return new LlcStage({ ...this.setup, toolchain, llc }, this.input, this.steps);
  }

  command(variant: Variant): Command {
    const { llc, allSteps } = this.setup;
    const running = new Set(variant.steps ?? this.steps.map(({ id }) => id));
    const places = allSteps.flatMap(({ id }, place) => (running.has(id) ? [place] : []));
    const flags = allSteps.length > 0 ? withNamedPasses(this.setup.flags, places) : this.setup.flags;
    const isBisecting = variant.eventLimit?.counter === passRunCounter;
    const skipping = allSteps
      .flatMap(({ id, skipFlags = [] }) => (running.has(id) ? [] : skipFlags))
      .filter((flag) => !(isBisecting && stopsBisection(flag)));
    const extra = [...(variant.extraArgs ?? []), ...eventLimitFlags(variant.eventLimit)];
    return llc.command([...flags, ...skipping, ...extra, this.inputPath(variant), '-o', '-'], variant.timeoutSeconds);
  }

  override async compile(variant: Variant): Promise<Compiled> {
    const compiled = await super.compile(variant);
    const { input = this.input } = variant;
    const isWhole =
      compiled.output !== undefined && !isMir(input) && !writesMir(this.setup.flags) && !startsMidway(this.setup.flags);
    return isWhole ? { ...compiled, machineCode: machineCodeOf(input, compiled.output!, this.setup) } : compiled;
  }

  async narrow(judge: Judge): Promise<Stage> {
    return isMir(this.input) ? this : narrowToFunctions(this, judge);
  }

  focus(pruned: Pruned, judge: Judge): Promise<Focus> {
    return focusInLlc(this, pruned, judge);
  }

  async explain(step: number, focus: Focus): Promise<Explained> {
    const { inside } = focus as LlcFocus;
    return {
      explanation: await (inside ? explainInside(step, focus, inside) : explainByDumps(step, focus)),
      diagnostics: [],
    };
  }

  reduce(focus: Focus, original: Reproduction): Promise<Reduction> {
    return reduceToLitTest(llcLitTool(this, focus.guilty), focus, original);
  }

  async stepDiff(step: number, steps: readonly number[]): Promise<StepDiff> {
    const own = this.steps.find(({ id }) => id === step)!;
    if (own.phase)
      return dagsAround(own.phase, await traceOf(this.narrowed(this.steps.filter(({ id }) => steps.includes(id)))));
    const { name, nesting } = own;
    const dump = async (when: string) => {
      // Before instruction selection the machine function is empty, and the code is still IR.
      const flag = when === 'before' && isInstructionSelection(own) ? '-print-isel-input' : `-print-${when}=${name}`;
      const compiled = await this.compile({ steps: [...steps, step], extraArgs: [flag] });
      const dumps = compiled.process.stderr
        .replace(/^(PLEASE submit|LLVM ERROR|\S+: .*Assertion `)[^]*/m, '')
        .replace(/\n*\*\*\* Final LLVM Code input to ISel/g, '\n; *** IR Dump Before Instruction selection');
      return { ...compiled, dumps, count: dumps.split('IR Dump').length - 1 };
    };
    const [before, after] = await Promise.all([dump('before'), dump('after')]);
    const extension = nesting.includes('function') ? '.ll' : '.mir';
    if (before.count === 0 && before.output === undefined) return neverRan(extension);
    const textOf = ({ dumps }: { dumps: string }) => dumps.replace(/IR Dump (Before|After) /g, '');
    const isCutShort = after.output === undefined && after.count < before.count;
    return {
      before: textOf(before),
      ...(isCutShort ? unfinished(after.process) : { after: textOf(after) }),
      extension,
    };
  }

  /** The same compile with only these steps. */
  narrowed(steps: readonly CodegenStep[]): LlcStage {
    return new LlcStage(this.setup, this.input, steps);
  }

  regressionTests() {
    const { llc, flags, toolchain } = this.setup;
    const { sourceRoot } = toolchain;
    return sourceRoot ? targetTests(architectureOf(irIn(this.input), flags), llc, sourceRoot) : undefined;
  }

  /** Every pass of the code generator asks the target, so both are needed whichever is at fault. */
  unmeasured(ids: readonly number[], stderr: string) {
    const { toolchain } = this.setup;
    const onIr = this.steps.filter(({ id, nesting }) => ids.includes(id) && nesting.includes('function'));
    const steps =
      this.probe && toolchain.sourceRoot ? stepsOutsideMap(onIr, this.probe.map, toolchain.sourceRoot) : onIr;
    const libraries = ['CodeGen', this.target ?? [], librariesOfPasses(steps, toolchain), libraryOfCrash(stderr)];
    return { passes: [], code: missingCode('llc', libraries.flat(), toolchain) };
  }

  /**
   * Even at -O0 the DAG combiner runs, so only a compile without it shows what the IR alone means. Undefined where it
   * cannot be switched off.
   */
  async plainest(linkedWith = this.setup.linkedWith): Promise<LlcStage | undefined> {
    const { llc, referenceFlags } = this.setup;
    if (!(await hasWorkingCounters(llc, 'dagcombine', this.command({}).args))) return undefined;
    const off = eventLimitFlags({ counter: 'dagcombine', count: 0 }, await hasCounterRanges(llc));
    return this.with({ flags: [...referenceFlags, ...off], linkedWith }, this.input);
  }

  async passRuns(): Promise<string[]> {
    return passRuns(await this.compile({ eventLimit: { counter: passRunCounter, count: -1 } }));
  }
}

/** `llc` makes position-dependent code unless told otherwise, and clang links the other kind. */
function placement(flags: readonly string[]): string[] {
  return /relocation-model[= ]pic/.test(flags.join(' ')) ? [] : ['-no-pie'];
}
