import type { Probe } from '../../toolchain/coverage/types';
import type { Command } from '../../base/process/runner';
import type { StepDiff } from '../../base/protocol/operations';
import type { Random } from '../../base/random';
import type { Toolchain } from '../../toolchain/types';
import type { Compiled, Measurable, Program, Variant, Witness } from '../../analysis/stages/types';
import { Cc1 } from './cc1';
import type { GccStep, Pipeline } from './pipeline';
import { tortureTests } from './regression-tests';
import { nearbyCompiles } from './source-edits';
import { constructors, layerOf, mutators } from './source-layout';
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
  readonly howToInstrument = 'faultline prepare --gcc';
  /** Even a release of GCC keeps its assertions, and `-fchecking` turns its verifiers on. */
  readonly assertions = true;
  readonly mutators = mutators;
  readonly constructors = constructors;
  /** A run of cc1 takes several times as long as one of opt. */
  readonly budget = 80;

  constructor(readonly setup: Setup) {
    this.steps = setup.steps;
    this.input = setup.input;
    this.probe = setup.cc1.probe;
    this.program = setup.program;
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

  witnesses(input: string, count: number, random: Random): Promise<Witness[]> {
    return nearbyCompiles(input, count, random);
  }

  regressionTests() {
    return tortureTests(this.setup.cc1.context);
  }

  layer(path: string): number {
    return layerOf(path, this.setup.cc1.context.toolchain.sourceRoot);
  }
}
