// Runs one of LLVM's tools as a trial.
import type { Session } from '../../analysis/session';
import { runVariant } from '../../analysis/stages/run-variant';
import type { Compiled, LinkedWith, Variant } from '../../analysis/stages/types';
import { errorOf } from '../../base/diagnostics/errors';
import { perContext } from '../../base/process/context';
import { succeeded, type Command } from '../../base/process/runner';
import { memoByText } from '../../base/storage/memo';
import { admitTools } from '../../toolchain/admit';
import { openProbe } from '../../toolchain/coverage/probes';
import type { Probe } from '../../toolchain/coverage/types';
import type { Tool, Toolchain } from '../../toolchain/types';
import { readCrash, unknownProcessor } from './crash';

export interface Context {
  toolchain: Toolchain;
  session: Session;
  /** Present when the code at hand is one file of a program. */
  linkedWith?: LinkedWith;
}

/** One of the toolchain's programs, run as a trial: under limits, and through its probe if it has one. */
export class LlvmTool {
  private static readonly opened = perContext(
    async (tool: Tool, session: Session) => new LlvmTool(tool, await openProbe(tool, session), session),
  );
  private readonly listings = memoByText<Compiled>();

  private constructor(
    readonly tool: Tool,
    readonly probe: Probe | undefined,
    private readonly session: Session,
  ) {}

  /** The quickest build of it that has the user's edits. */
  static open(name: string, context: Context): Promise<LlvmTool> {
    return LlvmTool.measured(name, context, context.toolchain.tools[name]?.original);
  }

  /** With coverage and assertions, where the toolchain has such a build. */
  static async measured(
    name: string,
    { toolchain, session }: Context,
    tool = toolchain.tools[name],
  ): Promise<LlvmTool> {
    if (!tool) throw errorOf('no-such-tool', { toolchain: toolchain.id, tool: name }).offering('prepare');
    admitTools(toolchain.tools, session.runner);
    session.runner.sandbox?.expect(tool.path);
    return LlvmTool.opened(tool, session);
  }

  /** The tool of this name in another toolchain, for the same session. */
  of(name: string, toolchain: Toolchain): Promise<LlvmTool> {
    return LlvmTool.measured(name, { toolchain, session: this.session });
  }

  command(args: readonly string[], seconds = this.session.timeoutSeconds): Command {
    return {
      file: this.tool.path,
      args: [...(this.tool.args ?? []), ...args],
      cwd: this.session.scratch.directory,
      // Symbolizing a crash's stack takes seconds.
      env: { LLVM_DISABLE_SYMBOLIZATION: '1' },
      limits: { seconds },
    };
  }

  async run(command: Command, variant: Variant = {}): Promise<Compiled> {
    const run = await runVariant(command, variant, this.probe, this.session);
    // LLVM goes on for a default processor, which is not what was asked for.
    const processor = unknownProcessor(run.process.stderr);
    const isMisspelt =
      processor !== undefined && command.args.some((arg) => arg.replace(/^--?mcpu=/, '') === processor);
    const output = succeeded(run.process) && !isMisspelt ? run.process.stdout.toString() : undefined;
    return { ...run, variant, output, crash: readCrash(run.process) };
  }

  /** A run that only lists things, which every chain of the session can share. */
  list(args: string[]): Promise<Compiled> {
    return this.listings(args, () => this.run(this.command(args)));
  }

  /** What such a run prints. */
  async ask(...args: string[]): Promise<string> {
    return (await this.list(args)).output ?? '';
  }

  help(): Promise<string> {
    return this.ask('--help-list-hidden');
  }
}

/** Without the lines that name the input file, equal code gives equal text. */
export function withoutFileNames(compiled: Compiled, inputPath: string): Compiled {
  const inputName = inputPath.slice(inputPath.lastIndexOf('/') + 1);
  const output = compiled.output?.replace(/^( *; ModuleID = | *source_filename = |\t\.file\t).*\n/gm, (line) =>
    line.includes(inputName) ? '' : line,
  );
  return { ...compiled, output };
}
