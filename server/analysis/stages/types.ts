// Defines stages and chains, against which all of the analysis is written.
import type { Diagnostic } from '../../base/diagnostics';
import type { Command } from '../../base/process/runner';
import type { Explanation } from '../../base/protocol/explanation';
import type { RegressionTest } from '../../base/protocol/fixes';
import type { StepDiff } from '../../base/protocol/operations';
import type { Frame, MissingCode, Reduction } from '../../base/protocol/report';
import type { Reproducer } from '../../input/types';
import type { Rules } from '../../ir/interpreter';
import type { Probe, ProbedRun, ProbeRequest, StackFrame } from '../../toolchain/coverage/types';
import type { Toolchain } from '../../toolchain/types';
import type { Component } from '../component';
import type { Judge } from '../judges/judge';
import type { Reproduction } from '../reproduce/attempt';
import type { Focus, Pruned } from '../search/focus';
import type { MachineCode } from './machine-code';

export interface StepInfo {
  /** Unique within the whole compilation, and rising. */
  id: number;
  name: string;
  text: string;
  nesting: string[];
  /** A step that always runs, such as instruction selection. The search leaves it alone. */
  required?: boolean;
}

/** Lets only the first `count` events of one of LLVM's debug counters happen. */
export interface EventLimit {
  counter: string;
  count: number;
}

/** How one compile differs from the stage's own. */
export interface Variant {
  /** Ids of the steps to run. All of them when absent. */
  steps?: readonly number[];
  /** Another source text, in the stage's language. */
  input?: string;
  extraArgs?: readonly string[];
  eventLimit?: EventLimit;
  probe?: ProbeRequest;
  timeoutSeconds?: number;
}

export interface Crash {
  cause: 'assertion' | 'unreachable' | 'invalid-ir' | 'fatal-error' | 'signal';
  /** Equal for the same crash on another input: no addresses, temporary paths or value names. */
  signature: string;
  /** The function that it comes in, where a probe has told. Two crashes that differ in it are not the same. */
  site?: string;
  summary: string;
  /** Of the failed assertion or the internal error, as the compiler printed it. */
  place?: { file: string; line: number };
  /** As the compiler printed it. A probe's stack takes its place. */
  stack?: Frame[];
}

/** Whether only a build with assertions crashes in this way. */
export const isCheck = (cause: string | undefined) => cause === 'assertion' || cause === 'unreachable';

/** The run that gave the output, or the one that went wrong. */
export interface Compiled extends ProbedRun {
  variant: Variant;
  /** IR or assembly. Present when the compile succeeded. Equal output means equal behaviour. */
  output?: string;
  /** Present when the output is assembly that was made from IR. */
  machineCode?: MachineCode;
  /** Neither this nor an output: the compiler ran out of time, or refused the input. */
  crash?: Crash;
  /** It was ended before its time, as it kept coming back to the same code. */
  isCycle?: boolean;
  /** In a chain, the position of the stage that ran last. */
  lastStage?: number;
  /** Which tool ran last, and on what, where that is not the reproducer's own command on its source. */
  ran?: { tool?: string; on: string };
}

/** A nearby compile that may pass or still fail. */
export interface Witness {
  description: string;
  variant: Variant;
}

export interface RunnableTest {
  /** From the source root. */
  path: string;
  /** Changes with its text. */
  stamp: string;
  /** Those that can be run without lit. They print their output. */
  commands: Command[];
  /** All else that the test does is to check what those print. */
  isComplete: boolean;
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
  /** The command with these arguments, which one of `commands` has, changed to print its output. */
  printing?(args: readonly string[]): Command;
  /** Every test of the tool, of any pass, so that those which reach an edit can be found. */
  all?(): Promise<RunnableTest[]>;
  /** One of their commands, with the same tool of another toolchain. */
  commandWith?(command: Command, toolchain: Toolchain): Promise<Command>;
  /** The folders that hold most of them, relative to the source root, for `check-fix`. */
  directories?(): Promise<string[]>;
}

/** Makes executables in the scratch folder. Each is undefined where it does not build. */
export interface Program {
  /** From a compile's output. */
  link(output: string): Promise<string | undefined>;
  /** One that behaves correctly: built with the user's reference flags, or else without optimisation. */
  reference(input?: string): Promise<string | undefined>;
}

/** All that a judge needs: one stage, or a whole chain of them. */
export interface Compilation {
  readonly steps: readonly StepInfo[];
  readonly input: string;
  /** With the dot: `.ll`, `.s`. */
  readonly outputExtension: string;
  /** Whether the tool checks its own invariants. */
  readonly assertions: boolean;
  /** Present when one instrumented tool runs all the steps. */
  readonly probe?: Probe;
  /** Present when the source is a whole program. */
  readonly program?: Program;
  /** Present when input and output are LLVM IR, so that one must refine the other. */
  readonly refinable?: boolean;
  /** Present where only a script can judge the output, to say so. */
  readonly unjudged?: Diagnostic;
  /** What that IR means to this compiler. */
  readonly rules?: Rules;
  compile(variant: Variant): Promise<Compiled>;
}

/** One tool on one input, as a sequence of steps that can be left out. It lacks the methods for what it cannot do. */
export interface Stage extends Compilation {
  /** Present where the tool can be instrumented, which makes the stage `Measurable`. */
  readonly component?: Component;
  /** Whether it translates IR to machine code. */
  readonly generatesCode?: boolean;
  /** Whether its input may be invalid, so that ordinary errors are its output. */
  readonly diagnoses?: boolean;
  /** Why a fault in this stage has no finer steps and no heat. */
  readonly limitation?: Diagnostic;
  /** The variant as a command for a debugger. Its input file lies in the scratch folder. */
  command(variant: Variant): Command;
  /** The code before and after one step, when only `steps` run. */
  stepDiff(step: number, steps: readonly number[]): Promise<StepDiff>;
  /** The same compile with other tools. */
  withToolchain(toolchain: Toolchain): Promise<Stage>;
  /** Steps that change nothing, where the tool can tell. `run` compiles under the failure's own limits. */
  idleSteps?(run: (traced: Compilation) => Promise<Compiled>): Promise<number[]>;
  /** The stage on only the part of its input that the failure needs. */
  narrow?(judge: Judge): Promise<Stage>;
  /** The stage on the optimised build of its tool, where that is quicker for this input. */
  uninstrumented?(): Promise<Stage | undefined>;
  /** The stage with all that its tool can be told to leave out, as a file of the program that `linkedWith` completes. */
  plainest?(linkedWith?: LinkedWith): Promise<Stage | undefined>;
  /** Goes from the causal steps to the guilty one. Without it, the last causal step is guilty. */
  focus?(pruned: Pruned, judge: Judge): Promise<Focus>;
  /** What a step did. Without it, the explanation is the code before and after the step. */
  explain?(step: number, focus: Focus): Promise<Explained>;
  /** The compile as a command that the user can run. */
  replay?(): Explanation['replay'];
  /** The smallest test for the failure of `focus`. */
  reduce?(focus: Focus, original: Reproduction): Promise<Reduction>;
  /** A regression test from this stage's reduced input. It fails with the stage's own tools, and passes with `after`. */
  writeTest?(reduction: Reduction, original: Reproducer, after: Toolchain): Promise<RegressionTest>;
}

/** What the findings of an explanation give to the ranking. */
export interface Clues {
  /** The compile that ends as a false answer is returned, the time at which it was asked for, and the analysis's file. */
  falseAnswer?: { upToIt: Variant; since: number; path?: string };
  /** The stacks that broke an invariant. */
  breakers?: StackFrame[][];
  /** The stacks that made and last changed the object that a crash holds. */
  makers?: StackFrame[][];
}

export interface Explained {
  explanation?: Explanation;
  clues?: Clues;
  diagnostics: Diagnostic[];
}

/** A stage whose tool can be instrumented, with what the sources of evidence need of it. */
export interface Measurable extends Stage {
  readonly component: Component;
  /** The options of `prepare` that instrument the tool. Absent where none does. */
  readonly prepareOptions?: string[];
  /** What lies outside the instrumented code, of these steps and of the crash that printed `stderr`. */
  unmeasured?(steps: readonly number[], stderr: string): { passes: string[]; code: MissingCode };
  /** What is not instrumented of the libraries that every pass calls. */
  sharedCode?(): MissingCode;
  /** The same steps on a smaller input, found within so many trials. Undefined where the input is small already. */
  reduced?(trials: number, stillFails: (input: string) => Promise<boolean>): Promise<Measurable | undefined>;

  regressionTests(guilty: readonly number[]): RegressionTests | undefined;
}

export const requiredSteps = ({ steps }: Compilation) => steps.filter(({ required }) => required).map(({ id }) => id);

export const isMeasurable = (stage: Stage): stage is Measurable => stage.component !== undefined;

/** A stage whose input is not known until the one before it has run. */
export interface LaterStage {
  readonly steps: readonly StepInfo[];
  on(input: string): Stage;
}

/** The other files of the program, for the command that links it. */
export type LinkedWith = () => Promise<string[]>;

/** One file of a program, with the stages that compile it. Its program has the other files unoptimised. */
export interface Part {
  /** Completes "the compile of …". */
  readonly name: string;
  readonly chain: Chain;
  /** The parts whose output it starts from. */
  readonly startsFrom: readonly Part[];
  /** The parts that are compiled apart from it and linked with it, with itself among them. */
  readonly siblings: readonly Part[];
  /** The other files, unoptimised. */
  readonly linkedWith: LinkedWith;
  /** The path of its own file, built without optimisation. */
  plain(): Promise<string | undefined>;
  /** The same chain, whose program has the siblings before it optimised. */
  withEarlierOptimised(): Promise<Chain>;
}

/** A small program, made from real calls of a function. */
export interface Standalone extends Pick<Reproducer, 'language' | 'compiler'> {
  text: string;
  /** Each set of flags with which it may fail, the shortest first. */
  args: string[][];
  /** Present where the interpreter has seen it go wrong. */
  confirmed?: { stage: Stage; judge: Judge };
}

export interface Narrowed {
  /** It optimises only these functions, and links with the rest. */
  chain: Chain;
  functions: string[];
  standalone(): Promise<Standalone | undefined>;
}

/** Stages, each of which takes the output of the one before. `chain.ts` makes and walks them. */
export interface Chain {
  readonly first: Stage;
  readonly later: readonly LaterStage[];
  readonly whole: Compilation;
  /** For several sources, or LTO. `whole` then runs them all, and `first` and `later` are the first part's. */
  readonly parts?: readonly Part[];
  /** Flags that were not obeyed. Without them, no failure is no verdict. */
  readonly leftOut?: Diagnostic;
  /** For the report: how this differs from what the user asked for. */
  readonly diagnostics?: readonly Diagnostic[];
  /** For a program that goes wrong. Undefined where it is small, or needs more than a few functions optimised. */
  narrowed?(judge: Judge): Promise<Narrowed | undefined>;
  /** The program of `output`, which `whole` gave, with only these parts optimised. Absent with LTO. */
  optimisedOnly?(parts: readonly Part[], compiled: Compiled): Compilation;
  /** The stage that made the first one's input, where that ran once and for all. */
  earlier?(): Promise<Stage>;
  /** The user's original command, where taking it apart into steps may have changed it. */
  literal?(): Chain;
}
