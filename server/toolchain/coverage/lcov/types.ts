// Describes a coverage build and the exporter of its counters.
import type { Instrumentation } from '../types';

export type CoverageBuild = Extract<Instrumentation, { kind: 'llvm-cov' | 'gcov' }>;

/** Gets a tracefile in pieces of whole records, so that a large one is never held at once. */
export type TracefileSink = (tracefile: Buffer) => void;

/** Turns the counters of one kind of coverage build into lcov tracefiles. */
export interface Exporter {
  /** Makes a run write its counters into this folder, and nowhere else. */
  environment(folder: string): Record<string, string>;
  /** Whether the tool wrote its counters. It does so only when it exits. */
  hasCounters(folder: string): boolean;
  /** The lines that ran. */
  exportRun(folder: string, sink: TracefileSink): Promise<void>;
  /** Every function and every counted line of the build. */
  exportLayout(sink: TracefileSink): Promise<void>;
}
