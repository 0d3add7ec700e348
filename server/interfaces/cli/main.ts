#!/usr/bin/env node
// The command line's entry point, which turns errors into exit statuses.
import { CommanderError } from 'commander';
import { exitCodes, FaultlineError, messageOf } from '../../base/diagnostics/errors';
import { Interrupted } from './host';
import { runProgram } from './program';
import { printError } from './terminal';

/** Says what went wrong. Status 1 is a verdict, so nothing unexpected may end with it, as it would by Node's default. */
function exitCodeAfter(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : exitCodes['bad-input'];
  if (error instanceof Interrupted || error instanceof FaultlineError) {
    printError(`faultline: ${error.message}`);
    if (error instanceof FaultlineError && error.remedy === 'show-log') printError('--verbose shows the log.');
    return error instanceof Interrupted ? error.exitCode : exitCodes[error.kind];
  }
  const isSystemError = error instanceof Error && 'syscall' in error;
  printError(
    isSystemError
      ? `faultline: ${error.message}. Check the path, its permissions and the free space.`
      : `faultline: internal error. Please report it with this text.\n${(error as Error | undefined)?.stack ?? messageOf(error)}`,
  );
  return exitCodes.setup;
}

process.on('uncaughtException', (error) => process.exit(exitCodeAfter(error)));
// A closed pipe, as after `| head`, or a closed terminal is no reason to stop half way through cleaning up.
process.stderr.on('error', () => undefined);
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE' && error.code !== 'EIO') process.exitCode = exitCodeAfter(error);
});

let settled = false;
process.once('beforeExit', () => {
  if (!settled) process.exitCode = exitCodeAfter(new Error('The command stopped without a result.'));
});
runProgram(process.argv.slice(2))
  .catch((error: unknown) => (process.exitCode = exitCodeAfter(error)))
  .finally(() => (settled = true));
