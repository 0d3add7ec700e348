// Runs clang itself, for what opt and llc cannot do.
import type { Compiled, Program, Stage, StepInfo, Variant } from '../../analysis/stages/types';
import { unfinished } from '../../analysis/stages/unfinished';
import { diagnostic, type Diagnostic } from '../../base/diagnostics';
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

  /** Prints assembly, or what `-emit-llvm` or `-E` among `extra` asks for. */
  command(extra: string[], args = this.args, seconds?: number): Command {
    const action = this.isFrontEndOnly && extra.some((arg) => arg === '-emit-llvm' || arg === '-E') ? [] : ['-S'];
    const added = this.isFrontEndOnly ? extra.filter((arg) => arg !== '-Xclang') : ['-fno-crash-diagnostics', ...extra];
    return this.clang.command([...args, ...added, ...action, '-w', ...this.source(), '-o', '-'], seconds);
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

  source(): string[] {
    const { content, language, directory } = this.reproducer;
    const includes = directory === undefined ? [] : ['-iquote', directory];
    return [...includes, this.context.session.scratch.store(content, `.${language}`)];
  }
}

/** A clang command as one step: for a front end that fails, and for a failure that `opt` and `llc` do not repeat. */
export class DriverStage implements Stage {
  readonly component = undefined;
  readonly limitation: Diagnostic;
  readonly steps: StepInfo[];
  readonly input: string;
  readonly outputExtension = '.s';
  readonly assertions: boolean;
  readonly program?: Program;

  constructor(
    private readonly clang: ClangCommand,
    readonly part: 'front end' | 'clang',
    hasMain: boolean,
    id = 0,
  ) {
    this.limitation = diagnostic(part === 'clang' ? 'only-under-clang' : 'fails-in-front-end');
    this.steps = [{ id, name: part, text: 'clang', nesting: [], required: true }];
    this.input = clang.reproducer.content.toString();
    this.assertions = clang.clang.tool.assertions;
    if (hasMain)
      this.program = clang.program((assembly) => linkAssemblyOfClang(assembly, clang.linkFlags, clang.context));
  }

  command({ timeoutSeconds }: Variant): Command {
    const extra = this.part === 'front end' ? ['-Xclang', '-disable-llvm-passes', '-emit-llvm'] : [];
    // With no probe, the symbolized dump is the only stack there is.
    return { ...this.clang.command(extra, undefined, timeoutSeconds), env: {} };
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
    return new DriverStage(command, this.part, this.program !== undefined, this.steps[0]!.id);
  }
}
