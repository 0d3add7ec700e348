import type { CompilerName, Report } from './report';

/** A reproducer on disk, or text from the selection or the clipboard. */
export type ReproducerSource = { path: string } | { text: string; name: string };

/** Which tools to run, and how hard. */
export interface RunOptions {
  toolchain?: string;
  aliveTv?: string;
  timeoutSeconds?: number;
  jobs?: number;
}

/** How to tell a failure from a pass. These only ever come from the user, never from a reproducer or a report. */
export interface OracleOptions {
  reference?: string[];
  expectStdoutFile?: string;
  testScript?: string;
  aliveArgs?: string[];
  /** A prefix for running the program, such as `qemu-aarch64 -L /usr/aarch64-linux-gnu`. */
  runner?: string[];
  programArgs?: string[];
  stdinFile?: string;
}

export interface IsolateRequest extends RunOptions, OracleOptions {
  source: ReproducerSource;
  compiler?: CompilerName;
  /** The user's own flags. They replace those found in the reproducer. */
  args?: string[];
  ranker?: string;
  /** Trials to spend on evidence. */
  budget?: number;
  seed?: number;
}

export const rankerNames = ['default', 'compscan', 'nodel', 'rand', 'mbfl', 'sbfl', 'odfl'] as const;
export type RankerName = (typeof rankerNames)[number];

export interface Progress {
  stage: string;
  detail?: string;
  /** From 0 to 1 within the stage, where known. */
  fraction?: number;
}

/** What the command line and the language server give to every operation. */
export interface Host {
  signal: AbortSignal;
  progress(progress: Progress): void;
  log(message: string): void;
  /** Gets the report so far, whenever it gains something. */
  partialReport?(report: Report): void;
  /** Asks the user. Without it, the answer is no. */
  confirm?(question: string): Promise<boolean>;
}

export interface PrepareRequest {
  gcc?: boolean;
  source?: string;
  build?: string;
  libraries?: string[];
  /** The targets to instrument along with the code generator, such as `['X86']`. */
  backend?: string[];
  yes?: boolean;
  jobs?: number;
}

export interface ToolchainInfo {
  id: string;
  family: 'llvm' | 'gcc';
  default: boolean;
  /** What is instrumented. Empty for a stock compiler. */
  libraries: string[];
  sourceRoot?: string;
  version: string;
  commit?: string;
  sizeBytes?: number;
}

export interface StepDiff {
  before: string;
  /** The compiler's error output, where the step crashes. */
  after: string;
  /** Lets the editor choose a language. */
  extension: string;
}

export interface DebugCommand {
  program: string;
  args: string[];
  cwd: string;
}

export interface Reduction {
  /** Reduced IR that starts with its RUN line. */
  text: string;
  runLine: string;
  passes: string[];
  linesBefore: number;
  linesAfter: number;
  notes: string[];
}

export interface CheckFixRequest extends IsolateRequest {
  /** Whether to run the guilty pass's regression tests too. */
  lit: boolean;
}

export interface CompileError {
  /** Absolute. */
  path: string;
  line: number;
  column: number;
  message: string;
}

export interface FixResult {
  fixed: boolean;
  summary: string;
  changedFiles: string[];
  /** The edits as a unified diff. */
  patch: string;
  compileErrors: CompileError[];
  /** Absent when the edit does not compile. */
  reproducer?: { passes: boolean; summary: string };
  witnesses?: { total: number; stillFailing: { description: string; text: string }[] };
  lit?: { directories: string[]; total: number; newFailures: string[]; failedBefore: string[] };
  notes: string[];
}
