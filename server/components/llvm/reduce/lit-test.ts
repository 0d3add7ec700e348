// Defines a lit test while it is being reduced.
import type { Stage } from '../../../analysis/stages/types';
import type { Diagnostic } from '../../../base/diagnostics';

/** All that a RUN line and the file around it say. */
export interface LitTest {
  ir: string;
  /** Without the input and the output. */
  args: string[];
  /** Why it may not be minimal. */
  note?: Diagnostic;
}

/** `opt` or `llc`, as a RUN line runs it. */
export interface LitTool {
  tool: 'opt' | 'llc';
  start: LitTest;
  /** Runs exactly the case's arguments. */
  stageFor(test: LitTest): Stage;
  passesOf(test: LitTest): string[];
  runLine(test: LitTest): string;
}
