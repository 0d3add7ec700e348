import type { Probe, ProbedRun, ProbeRequest } from '../../toolchain/coverage/types';
import type { Session } from '../session';
import type { Command } from '../../base/process/runner';
import type { StepDiff } from '../../base/protocol/operations';
import type { CompilerName, Frame, MissingCode } from '../../base/protocol/report';
import type { Reproducer } from '../../input/types';
import type { Random } from '../../base/random';
import type { Toolchain } from '../../toolchain/types';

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
  summary: string;
  /** Of the failed assertion or the internal error, as the compiler printed it. */
  place?: { file: string; line: number };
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
  compile(variant: Variant): Promise<Compiled>;
}

/** One tool on one input, as a sequence of steps that can be left out. */
export interface Stage extends Compilation {
  /** The variant as a command for a debugger. Its input file lies in the scratch folder. */
  command(variant: Variant): Command;
  /** The code before and after one step, when only `steps` run. */
  stepDiff(step: number, steps: readonly number[]): Promise<StepDiff>;
  /** The same compile with other tools. */
  withToolchain(toolchain: Toolchain): Promise<Stage>;
  /** Steps that change nothing, where the tool can tell. `run` compiles under the failure's own limits. */
  idleSteps?(run: (traced: Compilation) => Promise<Compiled>): Promise<number[]>;
}

/** A stage whose tool can be instrumented, with what the sources of evidence need of it. */
export interface Measurable extends Stage {
  /** The command that instruments the tool. */
  readonly howToInstrument: string;
  /** Trials to spend on evidence when the user names no budget, where they cost more than usual. */
  readonly budget?: number;
  /** Names of the functions through which a pass changes the code it compiles. */
  readonly mutators: RegExp;
  /** Names of the functions that only build what their caller asks for. Present where rejected code can be traced. */
  readonly constructors?: RegExp;
  /** What lies outside the instrumented code, of these steps and of the crash that printed `stderr`. */
  unmeasured?(steps: readonly number[], stderr: string): { passes: string[]; code: MissingCode };
  /** The same steps on a smaller input, found within so many trials. Undefined where the input is small already. */
  reduced?(trials: number, stillFails: (input: string) => Promise<boolean>): Promise<Measurable | undefined>;
  /** The input without the names that its author chose, where passes call things as its language does. */
  keywords?(): string;
  /** At most `count` small edits of `input`. */
  witnesses(input: string, count: number, random: Random): Witness[] | Promise<Witness[]>;
  regressionTests(guilty: readonly number[]): RegressionTests | undefined;
  /** From 1 for the folders that hold passes, down to 0 for support code. Never about a single file. */
  layer(path: string): number;
}

export const requiredSteps = ({ steps }: Compilation) => steps.filter(({ required }) => required).map(({ id }) => id);

export const isMeasurable = (stage: Stage): stage is Measurable => 'howToInstrument' in stage;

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
  /** The same chain, whose program has the siblings before it as their own steps leave them. */
  besideOptimised(): Promise<Chain>;
}

/** Stages, each of which takes the output of the one before. `chain.ts` makes and walks them. */
export interface Chain {
  readonly first: Stage;
  readonly later: readonly LaterStage[];
  readonly whole: Compilation;
  /** For several sources, or LTO. `whole` then runs them all, and `first` and `later` are the first part's. */
  readonly parts?: readonly Part[];
  /** Flags that were not obeyed. Without them, no failure is no verdict. */
  readonly leftOut?: string;
  /** For the report: how this differs from what the user asked for. */
  readonly notes?: readonly string[];
  /** The user's command as it was given, where taking it apart into steps may have changed it. */
  literal?(): Chain;
}

export interface Compiler {
  readonly family: Toolchain['family'];
  readonly names: readonly CompilerName[];
  /** What to try, in order, when a reproducer names no flags. */
  usualFlags(reproducer: Reproducer): string[][];
  /** What to try before those: the passes that the reproducer's leads name. */
  namedFlags?(reproducer: Reproducer, toolchain: Toolchain, session: Session): Promise<string[][]>;
  /** The flags of a driver, or of `llc`, without optimisation. */
  unoptimised(args: readonly string[]): string[];
  /** Throws a `bad-input` error when the source does not parse or a flag is unknown. */
  open(reproducer: Reproducer, args: string[], toolchain: Toolchain, session: Session): Promise<Chain>;
  /** C or C++ after the preprocessor, with its line markers. */
  preprocess(reproducer: Reproducer, args: string[], toolchain: Toolchain, session: Session): Promise<string>;
}
