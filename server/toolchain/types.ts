// Describes a toolchain and its tools.
import type { Diagnostic } from '../base/diagnostics';
import type { ToolchainInfo } from '../base/protocol/operations';
import type { Instrumentation } from './coverage/types';

export interface Tool {
  path: string;
  /** Go before all others, such as `-B` for an uninstalled GCC. */
  args?: string[];
  assertions: boolean;
  /** True where the libraries that we did not recompile have assertions too. */
  assertionsEverywhere?: boolean;
  instrumentation?: Instrumentation;
  /** The existing build's tool, for runs that need neither coverage nor assertions. Absent once its sources are edited. */
  original?: Tool;
}

export interface Toolchain extends Omit<ToolchainInfo, 'lost'> {
  /**
   * By plain name. LLVM: opt, llc, clang, llvm-reduce, llvm-extract, llvm-dis, ld.lld and the like, where found.
   * GCC: gcc and cc1.
   */
  tools: Partial<Record<string, Tool>>;
  /** The same toolchain without the user's edit, where there is one and those tools have been built. */
  baseline?: Toolchain;
  /** An isolation instruments the libraries that it needs. */
  onDemand?: boolean;
  /** Ours to write in, for results that hold as long as the tools stay the same. Absent for a stock compiler. */
  resultsDirectory?: string;
  /** What a report must say: that the build is stale, that clang comes from the system, and so on. */
  notes: Diagnostic[];
}
