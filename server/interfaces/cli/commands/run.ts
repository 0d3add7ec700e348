// The `run` command.
import type { Command } from 'commander';
import { call, type OutputOptions } from '../host';

/** Where the tool's own arguments start in `faultline run …`. They are never read as ours. */
export function toolArgumentsAt(argv: readonly string[]): number {
  let at = 1;
  while (argv[at]?.startsWith('-')) at += argv[at] === '--toolchain' ? 2 : 1;
  return at + 1;
}

export function addRun(program: Command, toolArgs: string[]): Command {
  return program
    .command('run')
    .description("run one of a toolchain's own tools, rebuilt with your edits")
    .usage('[options] <tool> [arguments...]')
    .argument('<tool>', 'opt, llc, clang, gcc, or another that the toolchain has')
    .option('--toolchain <id>', 'use this toolchain instead of the default')
    .option('--baseline', 'run the tool from before your edit')
    .option('-q, --quiet', 'show no progress')
    .action(async (tool: string, options: OutputOptions & { toolchain?: string; baseline?: boolean }) => {
      const { toolchain, baseline } = options;
      const { program: file, args } = await call('toolCommand', { tool, toolchain, baseline }, options);
      const { runInForeground } = await import('../../../base/process/foreground');
      process.exitCode = await runInForeground(file, [...args, ...toolArgs]);
    });
}
