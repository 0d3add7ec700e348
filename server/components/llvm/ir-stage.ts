// What the stages of opt and llc have in common.
import { extname } from 'node:path';
import type { Component } from '../../analysis/component';
import type { Compiled, Stage, Variant } from '../../analysis/stages/types';
import type { Command } from '../../base/process/runner';
import type { RegressionTest } from '../../base/protocol/fixes';
import type { Reduction } from '../../base/protocol/report';
import type { Reproducer } from '../../input/types';
import { isMir } from '../../ir/mir';
import type { Probe } from '../../toolchain/coverage/types';
import type { Toolchain } from '../../toolchain/types';
import { writeLitTest } from './lit/write-test';
import { withoutFileNames, type Context, type LlvmTool } from './tools';

export abstract class IrStage<Setup extends Context> implements Partial<Stage> {
  abstract readonly component: Component;
  abstract readonly setup: Setup;
  abstract readonly input: string;
  protected abstract readonly tool: LlvmTool;

  abstract command(variant: Variant): Command;
  abstract withToolchain(toolchain: Toolchain): Promise<Stage>;

  get probe(): Probe | undefined {
    return this.tool.probe;
  }

  async compile(variant: Variant): Promise<Compiled> {
    return withoutFileNames(await this.tool.run(this.command(variant), variant), this.inputPath(variant));
  }

  async uninstrumented(): Promise<Stage | undefined> {
    const toolchain = await this.setup.session.compilers.uninstrumented(this.setup.toolchain);
    return toolchain && this.withToolchain(toolchain);
  }

  replay() {
    const file = this.inputPath({});
    const args = this.command({}).args.filter((arg) => arg !== file);
    return { compiler: this.component.compiler, args, input: this.input, extension: extname(file) };
  }

  writeTest(reduction: Reduction, original: Reproducer, after: Toolchain): Promise<RegressionTest> {
    return writeLitTest(reduction, original, this.setup, after);
  }

  protected inputPath({ input = this.input }: Variant): string {
    return this.setup.session.scratch.store(input, isMir(input) ? '.mir' : '.ll');
  }
}
