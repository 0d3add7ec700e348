// Runs clang and its linker on all the sources as one step.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { buildSeconds } from '../../analysis/session';
import type { Compiled, Program, Stage, StepInfo, Variant } from '../../analysis/stages/types';
import { diagnostic } from '../../base/diagnostics';
import type { Command } from '../../base/process/runner';
import type { StepDiff } from '../../base/protocol/operations';
import type { Toolchain } from '../../toolchain/types';
import { lldFlags } from '../llvm/link';
import type { Context } from '../llvm/tools';
import { ClangCommand } from './driver-stage';

/** clang and its linker on all the sources, as one step: for a failure that the build in parts does not repeat. */
export class WholeBuildStage implements Stage {
  readonly steps: StepInfo[] = [{ id: 0, name: 'clang and link', text: 'clang', nesting: [], required: true }];
  readonly limitation = diagnostic('only-under-clang');
  readonly input: string;
  /** The executable, in base64. */
  readonly outputExtension = '.exe';
  readonly assertions: boolean;
  readonly program: Program;

  constructor(
    private readonly commands: readonly ClangCommand[],
    private readonly linkArgs: readonly string[],
    program: Program,
    private readonly context: Context,
  ) {
    this.input = commands.map(({ reproducer }) => reproducer.content.toString()).join('\n');
    this.assertions = commands[0]!.clang.tool.assertions;
    const link = async (output: string) => {
      const path = context.session.scratch.freshPath('.exe');
      writeFileSync(path, Buffer.from(output, 'base64'), { mode: 0o755 });
      return path;
    };
    this.program = { ...program, link };
  }

  /** For a debugger, one command has to do: every source gets the flags of the first. */
  command(): Command {
    return this.linkCommand(
      this.commands.flatMap((command) => command.source()),
      'a.out',
    );
  }

  async compile(variant: Variant): Promise<Compiled> {
    const { scratch } = this.context.session;
    const { clang } = this.commands[0]!;
    const objects = this.commands.map(() => scratch.freshPath('.o'));
    const executable = scratch.freshPath('.exe');
    try {
      for (const [index, command] of this.commands.entries()) {
        const args = [
          ...command.args,
          '-fno-crash-diagnostics',
          '-w',
          '-c',
          ...command.source(),
          '-o',
          objects[index]!,
        ];
        const compiled = await clang.run({ ...clang.command(args, variant.timeoutSeconds), env: {} }, variant);
        if (compiled.output === undefined) return compiled;
      }
      const linked = await clang.run(this.linkCommand(objects, executable), variant);
      return linked.output === undefined ? linked : { ...linked, output: readFileSync(executable, 'base64') };
    } finally {
      for (const path of [...objects, executable]) rmSync(path, { force: true });
    }
  }

  async stepDiff(): Promise<StepDiff> {
    const { output, process } = await this.compile({});
    return { before: this.input, after: output === undefined ? process.stderr : 'An executable.\n', extension: '.txt' };
  }

  async withToolchain(toolchain: Toolchain): Promise<Stage> {
    const context = { ...this.context, toolchain };
    const commands = this.commands.map(({ reproducer, args }) => ClangCommand.open(reproducer, args, context));
    return new WholeBuildStage(await Promise.all(commands), this.linkArgs, this.program, context);
  }

  private linkCommand(inputs: string[], executable: string): Command {
    const { clang, args } = this.commands[0]!;
    const flags = [...lldFlags(this.context), ...args, '-fno-crash-diagnostics', '-w', ...inputs, ...this.linkArgs];
    const seconds = buildSeconds(this.context.session);
    // With no probe, the symbolized dump is the only stack there is.
    return { ...clang.command([...flags, '-lm', '-o', executable], seconds), env: {} };
  }
}
