// Defines machine code whose functions can be called one by one.
import { diagnostic, type Diagnostic } from '../../base/diagnostics';
import type { ProcessResult } from '../../base/process/runner';
import type { Rules } from '../../ir/interpreter';
import type { Global, IrFunction, Module } from '../../ir/model';

/** What a code generator made of some IR. Each diagnostic below says why the code cannot be run. */
export interface MachineCode {
  readonly ir: string;
  open(): Promise<Translation | Diagnostic>;
}

export interface Translation {
  readonly dataLayout: string;
  readonly rules: Rules;
  /** The harness knows the functions and the globals by their places in these lists. */
  link(module: Module, functions: readonly IrFunction[], globals: readonly Global[]): Promise<Harness | Diagnostic>;
}

export interface Harness {
  /** With a `doubt`, the run can show that the code is right, and not that it is wrong. */
  run(script: Buffer, seconds: number): Promise<{ process: ProcessResult; doubt?: Diagnostic } | Diagnostic>;
  close(): void;
}

/** `what` completes "there is no verdict on …". */
export const notJudged = (what: string) => diagnostic('machine-code-not-judged', { what });
