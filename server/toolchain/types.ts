import type { ToolchainInfo } from '../protocol/operations';

/** How a tool's runs can be measured. `server/coverage/probes.ts` opens a probe for each kind. */
export type Instrumentation =
  | {
      /** Built by us, with the runtime. */
      kind: 'blocks';
      /** Written by `writeBlockMap`. */
      mapFile: string;
    }
  | {
      /** The user's own coverage build, read through lcov tracefiles. */
      kind: 'llvm-cov' | 'gcov';
      /** The executable, and then any shared libraries that hold counters. */
      binaries: string[];
      buildDirectory: string;
      /** Only files under it are ranked. */
      sourceRoot: string;
    };

export interface Tool {
  path: string;
  /** Go before all others, such as `-B` for an uninstalled GCC. */
  args?: string[];
  assertions: boolean;
  /** True where the libraries that we did not recompile have assertions too. */
  assertionsEverywhere?: boolean;
  instrumentation?: Instrumentation;
}

export interface Toolchain extends ToolchainInfo {
  /**
   * By plain name. LLVM: opt, llc, clang, llvm-reduce, llvm-extract, llvm-dis, ld.lld and the like, where found.
   * GCC: gcc and cc1.
   */
  tools: Partial<Record<string, Tool>>;
  /** Ours to write in, for results that hold as long as the tools stay the same. Absent for a stock compiler. */
  resultsDirectory?: string;
  /** What a report must say: that the build is stale, that clang comes from the system, and so on. */
  notes: string[];
}
