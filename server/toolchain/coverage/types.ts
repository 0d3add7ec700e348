// Defines coverage, stacks and the probes that measure them.
import type { Diagnostic } from '../../base/diagnostics';
import type { Command, ProcessResult } from '../../base/process/runner';
import type { AnswerLog } from './answer-log';
import type { OriginLog } from './origin-log';
import type { TransformCall, TransformRequest } from './transform-log';
import type { VerifierLog } from './verifier-log';

/** How a tool's runs can be measured. `probes.ts` opens a probe for each kind. */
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

/** A function of the compiler. Lambdas and template instances are part of the function that holds their text. */
export interface SourceFunction {
  name: string;
  path: string;
  line: number;
  endLine: number;
}

export interface Location {
  /** Relative to the source root. */
  path: string;
  line: number;
  endLine: number;
  /** Of the branch that ends it, where a probe can invert one. */
  branchLine?: number;
  /** The same object for all blocks of one function. */
  function: SourceFunction;
}

/** Numbers the units that coverage counts: basic blocks in our builds, lines in an lcov build. */
export interface CodeMap {
  /** Changes whenever the numbering does. */
  readonly id: string;
  /** Undefined for code that is not worth ranking, such as containers and system headers. */
  locate(block: number): Location | undefined;
  /** Whether the block ends in a branch, outside any assertion, that a probe can invert. */
  canFlip(block: number): boolean;
  /** Whether a function of this name is instrumented, where the map can tell. */
  defines?(name: string): boolean;
  /** The first block of each function, lambda and template instance with a matching name, where the map can tell. */
  entryBlocks?(name: RegExp): number[];
  /** SHA-256 of a source file when it was compiled. */
  sourceHash(path: string): string | undefined;
}

/** One run's coverage, as parallel arrays. Time is counted in blocks executed, so it repeats exactly. */
export interface Coverage {
  blocks: Uint32Array;
  counts: Uint32Array;
  /** When each block first and last ran, where the probe can tell. */
  timing?: { first: Uint32Array; last: Uint32Array; end: number };
}

export interface StackFrame {
  function: string;
  /** These are absent where the frame lies outside the ranked code. */
  block?: number;
  path?: string;
  line?: number;
}

export interface StackSample {
  time: number;
  /** Innermost first. */
  frames: StackFrame[];
}

export interface ProbeRequest {
  /** Return the coverage. The final stack comes back either way. */
  coverage?: boolean;
  /** Record nothing, not even that stack, which is quicker. */
  bare?: boolean;
  /** Invert the branch that ends this block. */
  flip?: number;
  /** One execution of a block, from 1. The path from it is recorded, and `flip` waits until it comes. */
  execution?: { block: number; hit: number };
  /** Record who changes the IR, where the tool can. */
  origins?: boolean;
  /** With `origins`: also record each write to the allocation of this number. */
  follow?: number;
  /** With `origins`: run the compiler's verifiers where the run ends. */
  verify?: boolean;
  /** Record what the analyses answer, where the tool can. */
  answers?: boolean;
  /** Print a VPlan or an SLP tree around each of these functions. */
  transforms?: TransformRequest;
  /** Take a stack sample whenever a function with a matching name is entered from somewhere new. */
  watch?: RegExp;
  /** Have each such entry, and each change to a machine instruction, leave a mark in stderr. `marks.ts` reads them. */
  marks?: boolean;
  /** End the run as timed out after this many blocks. */
  blockLimit?: number;
}

export interface ProbedRun {
  process: ProcessResult;
  /** Undefined when it was not asked for, or was lost. */
  coverage?: Coverage;
  /** The stack at a fatal signal or at a failing call of `exit`. */
  finalStack(): StackFrame[];
  /** Samples taken at watched functions, oldest first. */
  watched(): StackSample[];
  /** Samples taken at regular times, for hangs. */
  sampled(): StackSample[];
  /** When the chosen execution came, and the next blocks of the same call. */
  path?: { time: number; blocks: number[] };
  origins?: OriginLog;
  answers?: AnswerLog;
  verifiers?: VerifierLog;
  transforms?: TransformCall[];
}

/** Runs one instrumented tool and measures it. */
export interface Probe {
  readonly map: CodeMap;
  /** True where reading a run's coverage takes seconds, so that few runs can be afforded. */
  readonly slow: boolean;
  /** Why branches cannot be flipped, where they cannot. */
  readonly noFlipsBecause?: string;
  /** Why its measurements so far may be off. */
  readonly diagnostics?: readonly Diagnostic[];
  /** The command's program is the tool itself. */
  run(command: Command, request: ProbeRequest): Promise<ProbedRun>;
}
