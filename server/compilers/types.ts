import type { Probe, ProbedRun, ProbeRequest } from '../coverage/types';
import type { Session } from '../session';
import type { Command } from '../process/runner';
import type { StepDiff } from '../protocol/operations';
import type { CompilerName, Failure, Frame, Outcome } from '../protocol/report';
import type { Reproducer } from '../reproducer/types';
import type { Random } from '../search/random';
import type { Toolchain } from '../toolchain/types';

export interface StepInfo {
  /** Unique within the whole compilation, and rising. */
  id: number;
  name: string;
  text: string;
  nesting: string[];
  /** A step that always runs, such as instruction selection. The search leaves it alone. */
  required?: boolean;
}

/** Lets only the first `count` events of one of the compiler's debug counters happen. */
export interface EventLimit {
  counter: string;
  count: number;
}

/** How one compile differs from the subject's own. */
export interface Variant {
  /** Ids of the steps to run. All of them when absent. */
  steps?: readonly number[];
  /** Another source text, in the subject's language. */
  input?: string;
  extraArgs?: readonly string[];
  eventLimit?: EventLimit;
  probe?: ProbeRequest;
  timeoutSeconds?: number;
}

export interface Crash {
  /** Equal for the same crash on another input: no addresses, temporary paths or value names. */
  signature: string;
  summary: string;
  /** As the compiler printed it. A probe's stack takes its place. */
  stack?: Frame[];
}

/** The run that gave the output, or the one that went wrong. */
export interface Compiled extends ProbedRun {
  variant: Variant;
  /** IR or assembly. Present when the compile succeeded. Equal output means equal behaviour. */
  output?: string;
  /** Neither this nor an output: the compiler ran out of time, or refused the input. */
  crash?: Crash;
}

export interface Verdict {
  outcome: Outcome;
  summary: string;
}

export interface Trial extends Verdict {
  compiled: Compiled;
}

/** Knows one failure, and recognises it in other compiles. */
export interface Oracle {
  readonly failure: Failure;
  /** A hang is measured up to this many blocks rather than for a time, so that its coverage is the same every time. */
  readonly blockLimit?: number;
  /** How long the first verdict took, beyond the compile. */
  readonly verdictSeconds?: number;
  /** Compiles the variant and judges it. */
  trial(subject: Subject, variant: Variant): Promise<Trial>;
}

/** A nearby compile that may pass or still fail. */
export interface Witness {
  description: string;
  variant: Variant;
}

export interface RegressionTests {
  /** Names this set of tests in the cache, and in reasons: "instcombine". */
  name: string;
  /** Raise it when the choice of tests changes, so that cached counts are not used. */
  version?: number;
  /** Where a test is stopped, for a compiler whose ordinary runs exceed the usual limit. */
  blockLimit?: number;
  /** The same tests on every call, and no more than run in about a minute. */
  commands(): Promise<Command[]>;
  /** The folders that hold most of them, relative to the source root, for `check-fix`. */
  directories?(): Promise<string[]>;
}

/** What the search found: the steps that are left, and which of those are causal. */
export interface Pruned {
  kept: readonly number[];
  causal: readonly number[];
}

/** What came of leaving some steps out. */
export interface StepFinding extends Verdict {
  steps: readonly number[];
}

/** The smallest compile that still shows the failure. Evidence is gathered on it. */
export interface Focus {
  guilty: number[];
  /** Where the guilty step is a guess among several, all of them. Their code is ranked alike. */
  suspects?: number[];
  firstShownAt?: number;
  /** Fails when compiled with the empty variant. */
  subject: Subject;
  oracle: Oracle;
  /** From a further search, among required steps that are finer than the others. */
  finer?: StepFinding[];
  /** The blocks that each causal step runs within `subject`'s compile, where the compiler can tell exactly. */
  stepRuns?(): Promise<{ step: number; blocks: Uint32Array }[]>;
}

/** One source under one command, as a sequence of steps that can be left out. */
export interface Subject {
  readonly steps: readonly StepInfo[];
  readonly input: string;
  /** With the dot: `.ll`, `.s`. */
  readonly outputExtension: string;
  /** Of the tool that runs the steps. Absent when it is not instrumented. */
  readonly probe?: Probe;
  /** The command that would instrument that tool, where one can. */
  readonly howToInstrument?: string;
  /** Trials to spend on evidence when the user names no budget, where they cost more than usual. */
  readonly budget?: number;
  /** Whether that tool checks its own invariants. */
  readonly assertions: boolean;

  compile(variant: Variant): Promise<Compiled>;
  /** The variant as a command for a debugger. Its input file lies in the scratch folder. */
  command(variant: Variant): Command;
  /** The code before and after one step, when only `steps` run. */
  stepDiff(step: number, steps: readonly number[]): Promise<StepDiff>;

  /** Present when the source is a whole program. */
  readonly program?: {
    /** Makes an executable in the scratch folder from a compile's output. Undefined when it does not link. */
    link(output: string): Promise<string | undefined>;
    /** An executable that behaves correctly: built with the user's reference flags, or else without optimisation. */
    reference(input?: string): Promise<string | undefined>;
    /** Built with sanitizers, for a source language that they can check. */
    sanitized?(): Promise<string | undefined>;
  };
  /** Present when input and output are LLVM IR, so that alive-tv can compare them. */
  readonly refinable?: boolean;

  /** Steps whose own code is not instrumented. */
  unmeasuredSteps?(): number[];
  /** The user's command as it stands, for a failure that the compile in steps does not show. */
  fallback?(): Subject;
  /** Of a compile with several stages, the one at fault. Its steps are some of this subject's. */
  stageAtFault?(oracle: Oracle, failing: Compiled): Promise<Subject>;
  /** Of such a compile, the stage that runs this step, when only `steps` run. */
  stageOf?(step: number, steps: readonly number[]): Promise<Subject>;
  /** Steps that change nothing in the failing compile, where the compiler can tell. */
  idleSteps?(oracle: Oracle): Promise<number[]>;
  focus(pruned: Pruned, oracle: Oracle): Promise<Focus>;

  /** The same compile with other tools, for a subject that `Compiler.open` does not give. */
  withToolchain?(toolchain: Toolchain): Promise<Subject>;

  /** Debug counters that tick in this compile, coarsest first, each with at least its number of ticks. */
  counters(): Promise<EventLimit[]>;
  /** The same steps on a smaller input, found within so many trials. Undefined where the input is small already. */
  reduced?(trials: number, stillFails: (input: string) => Promise<boolean>): Promise<Subject | undefined>;
  /** At most `count` small edits of `input`. */
  witnesses(input: string, count: number, random: Random): Witness[];
  regressionTests(guilty: readonly number[]): RegressionTests | undefined;
  /** Names of the functions through which a pass changes the code it compiles. */
  readonly mutators?: RegExp;
  /** From 1 for the folders that hold passes, down to 0 for support code. Never about a single file. */
  layer(path: string): number;
}

export interface Compiler {
  readonly family: Toolchain['family'];
  readonly names: readonly CompilerName[];
  /** What to try, in order, when a reproducer names no flags. */
  usualFlags(reproducer: Reproducer): string[][];
  /** Throws a `bad-input` error when the source does not parse or a flag is unknown. */
  open(reproducer: Reproducer, args: string[], toolchain: Toolchain, session: Session): Promise<Subject>;
}
