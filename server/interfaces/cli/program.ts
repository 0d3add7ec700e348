// Puts the commands together, and separates the compiler's flags from ours.
import { Command } from 'commander';
import { version } from '../../../package.json';
import { addBatch, addMerge } from './commands/batch';
import { addCheckFix } from './commands/check-fix';
import { addExport } from './commands/export';
import { addIsolate } from './commands/isolate';
import { addLangref } from './commands/langref';
import { addMcp } from './commands/mcp';
import { addProject } from './commands/project';
import { addReduce } from './commands/reduce';
import { addRepair, addSubmission } from './commands/repair';
import { addRun, toolArgumentsAt } from './commands/run';
import { addPrepare, addToolchains } from './commands/toolchains';
import { addSince, addVerdict } from './commands/verdict';
import { printError } from './terminal';

const exitStatusHelp = `
Exit status:
  0  isolated, or fixed
  1  the failure does not reproduce, or is not fixed
  2  bad input or set-up
  3  cannot judge`;

export async function runProgram(argv: string[]): Promise<void> {
  const isRun = argv[0] === 'run';
  const separator = isRun ? toolArgumentsAt(argv) : argv.includes('--') ? argv.indexOf('--') : argv.length;
  const flags = argv.slice(isRun ? separator : separator + 1);
  const program = new Command('faultline')
    .description('Find the passes and the source lines behind an LLVM or GCC bug, from its reproducer.')
    .version(version)
    .addHelpText('after', exitStatusHelp)
    .configureOutput({ outputError: (text) => printError(`faultline: ${text.replace(/^error: /, '')}`) })
    .showHelpAfterError('See "faultline --help".')
    .exitOverride();

  const takeFlags = [addIsolate, addProject, addReduce, addCheckFix, addRepair, addVerdict, addSince, addBatch].map(
    (add) => add(program, flags),
  );
  for (const command of takeFlags) command.usage(usageWithFlags(command));
  addRun(program, flags);
  for (const add of [addMerge, addExport, addLangref, addMcp, addSubmission, addPrepare, addToolchains]) add(program);
  for (const command of program.commands) {
    command.option('--no-sandbox', 'run compilers and programs with all your rights; only for input that you trust');
    const hint = takeFlags.includes(command) ? 'Compiler flags go after --. ' : '';
    command.showHelpAfterError(`${hint}See "faultline ${command.name()} --help".`);
  }
  program.hook('preAction', (_, command) => {
    if (flags.length > 0 && !isRun && !takeFlags.includes(command))
      command.error(`${command.name()} takes no compiler flags.`);
  });
  await program.parseAsync(argv.slice(0, separator), { from: 'user' });
}

/** Such as `<file> [sources...] [options] [-- compiler flags]`, with any options that must be given. */
function usageWithFlags(command: Command): string {
  const required = command.options.flatMap((option) => (option.mandatory ? option.flags : []));
  return [command.usage().replace('[options] ', ''), ...required, '[options] [-- compiler flags]'].join(' ');
}
