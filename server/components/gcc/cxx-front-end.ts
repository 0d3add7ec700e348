// Stands for GCC's C++ front end, where a crash comes before any pass.
import type { Focus } from '../../analysis/search/focus';
import type { Compiled, Explained, Stage, Variant } from '../../analysis/stages/types';
import { unfinished } from '../../analysis/stages/unfinished';
import { diagnostic } from '../../base/diagnostics';
import type { Command } from '../../base/process/runner';
import type { StepDiff } from '../../base/protocol/operations';
import { shorten } from '../../base/text/phrases';
import type { Toolchain } from '../../toolchain/types';
import { Cc1 } from './cc1';

const mostLines = 8;

export class CxxFrontEndStage implements Stage {
  readonly limitation = diagnostic('fails-in-gcc-front-end');
  readonly outputExtension = '.txt';
  readonly assertions = true;
  readonly steps;
  readonly input: string;

  constructor(
    private readonly cc1: Cc1,
    private readonly flags: readonly string[],
    id: number,
  ) {
    this.steps = [{ id, name: 'C++ front end', text: 'cc1plus', nesting: [], required: true }];
    this.input = cc1.context.reproducer.content.toString();
  }

  /** Mangling and debug information are the front end's work too, though `-fsyntax-only` leaves them out. */
  async crashes(): Promise<boolean> {
    const parsed = await this.cc1.run(this.cc1.command(this.input, ['-fsyntax-only']));
    if (parsed.output === undefined) return !!parsed.crash;
    const whole = this.command({ timeoutSeconds: 1 + (3 * parsed.process.milliseconds) / 1000 });
    const { crash, process } = await this.cc1.run({ ...whole, args: whole.args.filter((arg) => arg !== '-quiet') });
    return !!crash && !process.stderr.includes('Analyzing compilation unit');
  }

  command({ input = this.input, timeoutSeconds }: Variant): Command {
    return this.cc1.command(input, [], timeoutSeconds);
  }

  async compile(variant: Variant): Promise<Compiled> {
    return this.cc1.run(this.command(variant), variant);
  }

  async stepDiff(): Promise<StepDiff> {
    const { output, process } = await this.compile({});
    return {
      before: this.input,
      ...(output === undefined ? unfinished(process) : { after: output }),
      extension: '.txt',
    };
  }

  async explain(step: number, { judge }: Focus): Promise<Explained> {
    const lines = (judge.failure.output ?? '').split('\n');
    const matching = (pattern: RegExp) =>
      lines
        .filter((line) => pattern.test(line))
        .slice(-mostLines)
        .map((line) => shorten(line, 200));
    const diagnostics = matching(/(?<!internal compiler) error: /);
    const source = {
      doing: matching(/: +(In |in |required (from|by) |recursively |internal compiler error)/),
      diagnostics,
      ...(diagnostics.length > 0
        ? { isValid: false, because: 'GCC reports an error before it crashes' }
        : { because: 'GCC reports no error before it crashes' }),
    };
    const { before, after, extension } = await this.stepDiff();
    return {
      explanation: { story: "GCC's C++ front end crashes", step, before, after, extension, changes: [], source },
      diagnostics: [],
    };
  }

  async withToolchain(toolchain: Toolchain): Promise<Stage> {
    return new CxxFrontEndStage(
      await Cc1.open(this.flags, { ...this.cc1.context, toolchain }),
      this.flags,
      this.steps[0]!.id,
    );
  }
}
