// Runs operations in a terminal, with progress, questions and signals.
import { constants } from 'node:os';
import { createInterface } from 'node:readline/promises';
import { Cancelled, errorOf, InvalidField } from '../../base/diagnostics/errors';
import type { Host } from '../../base/protocol/operations';
import type { Report } from '../../base/protocol/report';
import { printable } from '../../base/text/printable';
import type { OperationName, RequestOf } from '../../operations';
import { ProgressLine } from './progress-line';
import { printError } from './terminal';

export interface OutputOptions {
  json?: boolean;
  quiet?: boolean;
  verbose?: boolean;
  yes?: boolean;
  /** False after --no-sandbox. */
  sandbox?: boolean;
  /** Gets each report so far that has its explanation, with the terminal free to print on. */
  onExplained?(report: Report): void;
}

/** Ends the command as a shell would report the signal. */
export class Interrupted extends Cancelled {
  constructor(readonly exitCode: number) {
    super();
  }
}

const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** npm and GNU parallel repeat a signal at once, which is not the user insisting. */
const repeatMilliseconds = 1000;

/** Fields whose options have other names. */
const optionNames: Record<string, string> = { timeoutSeconds: 'timeout', index: 'shard', count: 'shard' };

/** Performs an operation. The engine is loaded only now, so that help and usage errors are quick. */
export async function call<N extends OperationName>(name: N, request: RequestOf<N>, options: OutputOptions = {}) {
  const { perform } = await import('../../operations');
  return withHost(options, (host) => perform(name, request, host));
}

function inOptionWords(error: unknown): unknown {
  if (!(error instanceof InvalidField)) return error;
  const field = error.path.findLast((part) => !/^\d+$/.test(part)) ?? '';
  return errorOf('invalid-option', { option: optionNames[field] ?? field, problem: error.problem });
}

/** Shows progress on standard error, and cancels on a signal. */
export async function withHost<T>(
  options: OutputOptions,
  work: (host: Host, say: (text: string) => void) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const line = new ProgressLine(process.stderr);
  let interruptedAt = Infinity;
  const interrupt = (signal: (typeof signals)[number]) => {
    const exitCode = 128 + constants.signals[signal];
    if (performance.now() - interruptedAt > repeatMilliseconds) process.exit(exitCode);
    interruptedAt = Math.min(interruptedAt, performance.now());
    controller.abort(new Interrupted(exitCode));
  };
  const say = (text: string) => {
    line.clear();
    printError(text);
  };
  const host: Host = {
    signal: controller.signal,
    noSandbox: options.sandbox === false,
    progress: (progress) => options.quiet || line.show(progress),
    log: (message) => options.verbose && say(message),
    partialReport(report) {
      if (!report.explanation) return;
      line.clear();
      options.onExplained?.(report);
    },
    async confirm(question) {
      if (options.yes) return true;
      line.clear();
      return ask(question, controller.signal, () => interrupt('SIGINT'));
    },
  };
  for (const signal of signals) process.on(signal, interrupt);
  try {
    const result = await work(host, say);
    // A cancelled reduction still has a result.
    if (controller.signal.aborted) process.exitCode = (controller.signal.reason as Interrupted).exitCode;
    return result;
  } catch (error) {
    throw controller.signal.aborted ? controller.signal.reason : inOptionWords(error);
  } finally {
    line.clear();
    if (!controller.signal.aborted) for (const signal of signals) process.off(signal, interrupt);
  }
}

async function ask(question: string, signal: AbortSignal, interrupt: () => void): Promise<boolean> {
  if (!process.stdin.isTTY) {
    printError(`${question}\nThere is no terminal to answer on. Pass --yes to agree.`);
    return false;
  }
  const terminal = createInterface({ input: process.stdin, output: process.stderr }).on('SIGINT', interrupt);
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  try {
    return /^y(es)?$/i.test(
      (await Promise.race([terminal.question(`${printable(question)} [y/N] `, { signal }), closed])).trim(),
    );
  } finally {
    terminal.close();
  }
}
