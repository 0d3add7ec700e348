// Runs C or C++ through cc1.
import type { Judge } from '../../analysis/judges/judge';
import type { Focus, Pruned } from '../../analysis/search/focus';
import { hasStep } from '../../analysis/stages/chain';
import type { Compiled, Measurable, Program, Variant } from '../../analysis/stages/types';
import type { Command } from '../../base/process/runner';
import type { StepDiff } from '../../base/protocol/operations';
import { isCxx } from '../../input/language';
import type { Probe } from '../../toolchain/coverage/types';
import type { Toolchain } from '../../toolchain/types';
import { Cc1 } from './cc1';
import { gccComponent } from './component';
import { focusInGcc } from './focus';
import type { GccStep, Pipeline } from './pipeline';
import { tortureTests } from './regression-tests';
import { diffOfStep } from './step-diff';

export interface Setup {
  cc1: Cc1;
  pipeline: Pipeline;
  /** The user's. */
  flags: readonly string[];
  input: string;
  program: Program | undefined;
  /** The pipeline's other steps never run. */
  steps: readonly GccStep[];
  extraArgs: readonly string[];
}

/** A C file under one gcc command. */
export class GccStage implements Measurable {
  readonly steps: readonly GccStep[];
  readonly input: string;
  readonly probe?: Probe;
  readonly program: Program | undefined;
  readonly outputExtension = '.s';
  readonly component = gccComponent;
  readonly prepareOptions?: string[];
  /** Even a release of GCC keeps its assertions, and `-fchecking` turns its verifiers on. */
  readonly assertions = true;

  constructor(readonly setup: Setup) {
    this.steps = setup.steps;
    this.input = setup.input;
    this.probe = setup.cc1.probe;
    this.program = setup.program;
    if (!isCxx(setup.cc1.context.reproducer.language)) this.prepareOptions = ['--gcc'];
  }

  with(changes: Partial<Setup>): GccStage {
    return new GccStage({ ...this.setup, ...changes });
  }

  async withToolchain(toolchain: Toolchain): Promise<GccStage> {
    return this.with({ cc1: await Cc1.open(this.setup.flags, { ...this.setup.cc1.context, toolchain }) });
  }

  command({ steps, input = this.input, extraArgs = [], timeoutSeconds }: Variant): Command {
    const { cc1, pipeline } = this.setup;
    const running = new Set(steps ?? this.steps.map(({ id }) => id));
    const own = new Set(this.steps.map(({ id }) => id));
    const without = pipeline.optionsWithout(({ id }) => !(running.has(id) && own.has(id)));
    return cc1.command(input, [...without, ...this.setup.extraArgs, ...extraArgs], timeoutSeconds);
  }

  compile(variant: Variant): Promise<Compiled> {
    return this.setup.cc1.run(this.command(variant), variant);
  }

  stepDiff(step: number, steps: readonly number[]): Promise<StepDiff> {
    return diffOfStep(this, this.setup.pipeline.step(step), steps);
  }

  focus(pruned: Pruned, judge: Judge): Promise<Focus> {
    return focusInGcc(this, pruned, judge);
  }

  replay() {
    const { cc1, flags, pipeline, extraArgs } = this.setup;
    const { directory, language } = cc1.context.reproducer;
    const without = pipeline.optionsWithout(({ id }) => !hasStep(this, id));
    const includes = directory === undefined ? [] : ['-iquote', directory];
    const args = [...flags, ...includes, ...without, ...extraArgs, '-w', '-S', '-o', '-'];
    return { compiler: 'gcc' as const, args, input: this.input, extension: `.${language}` };
  }

  regressionTests() {
    return tortureTests(this.setup.cc1.context);
  }
}
