// Runs clang itself, for what opt and llc cannot do.
import type { Compiled, Program, Stage, StepInfo, Variant } from '../../analysis/stages/types';
import { unfinished } from '../../analysis/stages/unfinished';
import { diagnostic } from '../../base/diagnostics';
import type { Command } from '../../base/process/runner';
import type { StepDiff } from '../../base/protocol/operations';
import { isCxx } from '../../input/language';
import type { Reproducer } from '../../input/types';
import type { Toolchain } from '../../toolchain/types';
import { linkAssemblyOfClang } from '../llvm/link';
import { LlvmTool, type Context } from '../llvm/tools';
import { stageFlags, unoptimised, withoutLto } from './flags';

/** One clang command, for the parts of a compile that only clang can do. */
export class ClangCommand {
  readonly linkFlags: string[];
  private readonly isFrontEndOnly: boolean;

  private constructor(
    readonly clang: LlvmTool,
    readonly reproducer: Reproducer,
    readonly args: string[],
    readonly context: Context,
  ) {
    this.isFrontEndOnly = args[0] === '-cc1';
    this.linkFlags = [...(isCxx(reproducer.language) ? ['--driver-mode=g++'] : []), ...stageFlags(args).link];
  }

  static async open(reproducer: Reproducer, args: string[], context: Context): Promise<ClangCommand> {
    return new ClangCommand(await LlvmTool.open('clang', context), reproducer, args, context);
  }

  /** Prints assembly, or what `-emit-llvm` or `-E` among `extra` asks for. It gives no warnings. */
  command(extra: string[], args = this.args, seconds?: number): Command {
    return this.clang.command(this.argumentsFor([...extra, '-w'], undefined, args), seconds);
  }

  /** `input` takes the place of the reproducer's text. */
  argumentsFor(extra: string[], input?: string, args = this.args): string[] {
    const hasAction = extra.some(
      (arg) => arg === '-fsyntax-only' || (this.isFrontEndOnly && /^-(emit-llvm|E)$/.test(arg)),
    );
    const added = this.isFrontEndOnly
      ? extra.filter((arg) => !/^-(Xclang|fno-color-diagnostics)$/.test(arg))
      : ['-fno-crash-diagnostics', '-Qunused-arguments', ...extra];
    return [...args, ...added, ...(hasAction ? [] : ['-S']), ...this.source(input), '-o', '-'];
  }

  program(link: (output: string) => Promise<string | undefined>): Program {
    const { context, linkFlags } = this;
    const reference = async () => {
      const args = withoutLto(context.session.judging.reference ?? unoptimised(this.args));
      const cc1 = this.isFrontEndOnly && args[0] !== '-cc1' ? ['-cc1'] : [];
      const { output } = await this.clang.run(this.command([], [...cc1, ...args]));
      return output === undefined
        ? undefined
        : linkAssemblyOfClang(output, [...linkFlags, ...(this.isFrontEndOnly ? ['-no-pie'] : [])], context);
    };
    return { link, reference };
  }

  /** The reproducer itself is stored as its own bytes, which need not be UTF-8. */
  source(input?: string): string[] {
    const { content, language, directory } = this.reproducer;
    const includes = directory === undefined ? [] : ['-iquote', directory];
    return [
      ...includes,
      this.context.session.scratch.store(
        input === undefined || input === content.toString() ? content : input,
        `.${language}`,
      ),
    ];
  }
}

/** A clang command as one step, for a failure that `opt` and `llc` do not repeat. */
export class DriverStage implements Stage {
  readonly component = undefined;
  readonly limitation = diagnostic('only-under-clang');
  readonly steps: StepInfo[] = [{ id: 0, name: 'clang', text: 'clang', nesting: [], required: true }];
  readonly input: string;
  readonly outputExtension = '.s';
  readonly assertions: boolean;
  readonly program?: Program;

  constructor(
    private readonly clang: ClangCommand,
    hasMain: boolean,
  ) {
    this.input = clang.reproducer.content.toString();
    this.assertions = clang.clang.tool.assertions;
    if (hasMain)
      this.program = clang.program((assembly) => linkAssemblyOfClang(assembly, clang.linkFlags, clang.context));
  }

  command({ timeoutSeconds }: Variant): Command {
    // With no probe, the symbolized dump is the only stack there is.
    return { ...this.clang.command([], undefined, timeoutSeconds), env: {} };
  }

  compile(variant: Variant): Promise<Compiled> {
    return this.clang.clang.run(this.command(variant), variant);
  }

  async stepDiff(): Promise<StepDiff> {
    const compiled = await this.compile({});
    const ending = compiled.output === undefined ? unfinished(compiled.process) : { after: compiled.output };
    return { before: this.input, ...ending, extension: '.txt' };
  }

  async withToolchain(toolchain: Toolchain): Promise<Stage> {
    const { reproducer, args, context } = this.clang;
    const command = await ClangCommand.open(reproducer, args, { ...context, toolchain });
    return new DriverStage(command, this.program !== undefined);
  }
}
