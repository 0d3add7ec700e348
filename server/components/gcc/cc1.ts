// Runs GCC's compiler proper as a trial.
import { basename } from 'node:path';
import type { Session } from '../../analysis/session';
import { refusal, withSourceName } from '../../analysis/stages/refusal';
import { runVariant } from '../../analysis/stages/run-variant';
import type { Compiled, LinkedWith, Variant } from '../../analysis/stages/types';
import { errorOf } from '../../base/diagnostics/errors';
import { succeeded, type Command } from '../../base/process/runner';
import { splitWords } from '../../base/text/shell-words';
import type { Reproducer } from '../../input/types';
import { admitTools } from '../../toolchain/admit';
import { runUnprobed } from '../../toolchain/coverage/block-probe';
import { openProbe } from '../../toolchain/coverage/probes';
import type { Probe } from '../../toolchain/coverage/types';
import type { Tool, Toolchain } from '../../toolchain/types';
import { readCrash } from './crash';

export interface Context {
  toolchain: Toolchain;
  session: Session;
  reproducer: Reproducer;
  /** Present when the source is one of a program's several. */
  linkedWith?: LinkedWith;
}

/** Stands for the source file until a trial names one. */
const sourceStem = 'reproducer';

export function driverOf({ tools, id }: Toolchain): Tool {
  if (tools.gcc) return tools.gcc;
  throw errorOf('no-such-tool', { toolchain: id, tool: 'gcc' }).offering('prepare');
}

/** The reproducer itself is stored as its own bytes, which need not be UTF-8. */
function storeSource(text: string, { reproducer: { content, language }, session }: Context): string {
  return session.scratch.store(text === content.toString() ? content : text, `.${language}`);
}

/** The compiler proper, with the options that the driver gives it. Trials start it directly, which is quicker. */
export class Cc1 {
  private constructor(
    readonly context: Context,
    readonly probe: Probe | undefined,
    private readonly program: string,
    private readonly args: readonly string[],
  ) {}

  static async open(flags: readonly string[], context: Context): Promise<Cc1> {
    const { toolchain, session, reproducer } = context;
    const driver = driverOf(toolchain);
    admitTools(toolchain.tools, session.runner);
    const includes = reproducer.directory === undefined ? [] : ['-iquote', reproducer.directory];
    const source = session.scratch.store('', `.${reproducer.language}`);
    const quietly = ['-w', '-fdiagnostics-color=never', '-fno-diagnostics-show-caret'];
    const command = {
      file: driver.path,
      args: [...(driver.args ?? []), '-###', ...flags, ...includes, ...quietly, '-S', source, '-o', '-'],
      cwd: session.scratch.directory,
      limits: { seconds: session.timeoutSeconds },
    };
    const asked = await runUnprobed(command, session);
    //  /usr/lib/gcc/x86_64-linux-gnu/12/cc1 -quiet repro.c "-march=x86-64" -O2 -o -
    const line = asked.process.stderr.match(/^ "?\S.*$/gm)?.at(-1);
    if (!succeeded(asked.process) || !line || /^\S+: (fatal )?error: /m.test(asked.process.stderr)) {
      const stderr = asked.process.stderr.match(/^.*\berror: .*/gm)?.join('\n') ?? asked.process.stderr;
      throw refusal('gcc', reproducer.name, { ...asked, process: { ...asked.process, stderr }, variant: {} }, session);
    }

    const [program, ...args] = splitWords(line) as [string, ...string[]];
    if (!program.includes('/'))
      throw errorOf('no-compiler-proper', { toolchain: toolchain.id, program, name: reproducer.name });
    const tool = toolchain.tools[basename(program)];
    const fixed = args.map((arg) => (arg === source ? sourceStem : arg));
    return new Cc1(context, tool && (await openProbe(tool, session)), program, fixed);
  }

  command(input: string, extraArgs: readonly string[], seconds?: number): Command {
    return this.commandOnFile(storeSource(input, this.context), extraArgs, seconds);
  }

  commandOnFile(path: string, extraArgs: readonly string[], seconds?: number): Command {
    const { scratch, timeoutSeconds } = this.context.session;
    return {
      file: this.program,
      args: [...this.args.map((arg) => (arg === sourceStem ? path : arg)), ...extraArgs],
      cwd: scratch.directory,
      limits: { seconds: seconds ?? timeoutSeconds },
    };
  }

  async run(command: Command, variant: Variant = {}): Promise<Compiled> {
    const run = await runVariant(command, variant, this.probe, this.context.session);
    const process = { ...run.process, stderr: withoutOwnNotes(run.process.stderr, this.context) };
    const output = succeeded(process) ? process.stdout.toString() : undefined;
    return { ...run, process, variant, output, crash: readCrash(process) };
  }
}

/** Takes out what GCC says about our own options, and gives the source the name that the user knows. */
function withoutOwnNotes(stderr: string, { session, reproducer }: Context): string {
  // cc1: note: disable pass tree-fre3 for functions in the range of [0, 4294967295]
  // ***dbgcnt: upper limit 3 reached for match.***
  return withSourceName(
    stderr.replace(/^(\S+: note: (dis|en)able pass |\*\*\*dbgcnt: ).*\n/gm, ''),
    reproducer.name,
    session,
  );
}
