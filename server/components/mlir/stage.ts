// Runs mlir-opt, with parsing, verifying and each pass as a step.
import type { Judge } from '../../analysis/judges/judge';
import type { Reproduction } from '../../analysis/reproduce/attempt';
import type { Focus, Pruned } from '../../analysis/search/focus';
import { withSourceName } from '../../analysis/stages/refusal';
import type { Compiled, Measurable, Variant } from '../../analysis/stages/types';
import { neverRan, unfinished } from '../../analysis/stages/unfinished';
import { diagnostic } from '../../base/diagnostics';
import type { Command } from '../../base/process/runner';
import type { Reduction } from '../../base/protocol/report';
import type { StepDiff } from '../../base/protocol/results';
import type { Reproducer } from '../../input/types';
import type { Toolchain } from '../../toolchain/types';
import type { Context, LlvmTool } from '../llvm/tools';
import { mlir } from './component';
import { minimise } from './edits';
import { explain } from './explain';
import { neededSources } from './needed-sources';
import { parseStep, verifyStep, type Pipeline } from './pipeline';
import { reduce } from './reduce';
import { regressionTests } from './regression-tests';
import { extension, firstError, isRejected, openTool } from './tool';
import { writeTest } from './write-test';

interface Setup {
  reproducer: Reproducer;
  pipeline: Pipeline;
  context: Context;
  tool: LlvmTool;
  /** The files that the failure needs and that are not instrumented. */
  lacking?: string[];
}

export class MlirStage implements Measurable {
  readonly component = mlir;
  readonly prepareOptions = ['--mlir'];
  readonly outputExtension = extension;
  readonly diagnoses = true;
  readonly unjudged = diagnostic('needs-test-script');
  readonly steps;
  readonly assertions;
  readonly probe;

  constructor(
    readonly setup: Setup,
    readonly input: string,
    /** The steps that a variant runs unless it names its own. */
    private readonly kept?: readonly number[],
  ) {
    this.steps = setup.pipeline.steps.filter(({ id, required }) => required || (kept?.includes(id) ?? true));
    this.assertions = setup.tool.tool.assertions;
    this.probe = setup.tool.probe;
  }

  flags(steps = this.kept): string[] {
    return this.setup.pipeline.flagsFor(steps);
  }

  /** With threads, neither coverage nor the order of patterns would repeat. */
  command({ steps, input = this.input, extraArgs = [], timeoutSeconds }: Variant): Command {
    const path = this.setup.context.session.scratch.store(input, extension);
    return this.setup.tool.command(
      [...this.flags(steps), '--mlir-disable-threading', ...extraArgs, path],
      timeoutSeconds,
    );
  }

  async compile(variant: Variant): Promise<Compiled> {
    const { tool, reproducer, context } = this.setup;
    // Only the stack tells one segmentation fault from another.
    const run = await tool.run(this.command(variant), { ...variant, probe: { ...variant.probe, bare: false } });
    const stderr = withSourceName(run.process.stderr, reproducer.name, context.session);
    const compiled = { ...run, variant, process: { ...run.process, stderr } };
    if (run.crash) {
      const site = run.finalStack().find(({ path }) => path?.endsWith('.cpp'))?.function;
      return { ...compiled, crash: { ...run.crash, site } };
    }
    if (!isRejected(compiled)) return compiled;
    const crash = await this.invalidIr(compiled);
    return crash ? { ...compiled, crash } : { ...compiled, output: stderr };
  }

  /** A pass may refuse its input. It is at fault only if its error goes away with the verifier. */
  private async invalidIr(rejected: Compiled): Promise<Compiled['crash']> {
    const { variant } = rejected;
    const error = firstError(rejected);
    if (!error || this.flags(variant.steps).length === this.flags([]).length) return undefined;
    const command = this.command({ ...variant, extraArgs: [...(variant.extraArgs ?? []), '--verify-each=false'] });
    const unverified = await this.setup.tool.run(command, { probe: { flip: variant.probe?.flip } });
    if (firstError(unverified) === error) return undefined;
    const signature = `invalid IR: ${error.replace(/(?<!^)'[^']*'(?! op)|\d+/g, '_')}`;
    return { cause: 'invalid-ir', signature, summary: `The IR is left invalid: ${error}` };
  }

  async withToolchain(toolchain: Toolchain): Promise<MlirStage> {
    const context = { ...this.setup.context, toolchain };
    return new MlirStage({ ...this.setup, context, tool: await openTool(context) }, this.input, this.kept);
  }

  /** The guilty pass alone, on the IR that it was given, if it fails so too. */
  async focus({ kept, causal }: Pruned, judge: Judge): Promise<Focus> {
    let stage = new MlirStage(this.setup, this.input, kept);
    const last = causal.at(-1);
    if (last !== undefined && kept.length > 1) {
      const before = await this.compile({ steps: kept.filter((id) => id < last) });
      const alone = before.output && !isRejected(before) && new MlirStage(this.setup, before.output, [last]);
      if (alone && (await judge.trial(alone, {})).outcome === 'fail') stage = alone;
    }
    const failing = await stage.compile({});
    const { stack, lacking } = await neededSources(stage, failing, last, judge);
    const guilty =
      last ??
      (stack.some((name) => /(^|::)verify(Invariants|Region\w*)?$|Verifier/.test(name)) ? verifyStep : parseStep);
    return {
      guilty: [guilty],
      firstShownAt: guilty,
      stage: new MlirStage({ ...this.setup, lacking }, stage.input, stage.kept),
      judge,
    };
  }

  async stepDiff(step: number, steps: readonly number[]): Promise<StepDiff> {
    const earlier = steps.filter((id) => id < step);
    const before = step > verifyStep ? (await this.compile({ steps: earlier })).output : this.input;
    if (before === undefined) return neverRan(extension);
    const { output, process } = await this.compile({ steps: [...earlier, step] });
    return { before, ...(output === undefined ? unfinished(process, extension) : { after: output }), extension };
  }

  async explain(step: number, focus: Focus) {
    return { explanation: await explain(this, step, focus.judge), diagnostics: [] };
  }

  replay() {
    return { compiler: mlir.compiler, args: this.flags(), input: this.input, extension };
  }

  async reduced(mostTrials: number, stillFails: (input: string) => Promise<boolean>) {
    const input = await minimise(this.input, stillFails, mostTrials);
    return input === this.input ? undefined : new MlirStage(this.setup, input, this.kept);
  }

  reduce(focus: Focus, original: Reproduction): Promise<Reduction> {
    return reduce(this, focus.judge, original);
  }

  async writeTest(reduction: Reduction, original: Reproducer, after: Toolchain) {
    return writeTest(this, await this.withToolchain(after), reduction, original);
  }

  regressionTests() {
    return regressionTests(this);
  }

  unmeasured() {
    return { passes: [], code: { libraries: this.setup.lacking ?? [], backend: [] } };
  }
}
