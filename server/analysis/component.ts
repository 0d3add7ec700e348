// The rows of the table of components. `components/index.ts` lists them.
import type { CompilerName } from '../base/protocol/report';
import type { Random } from '../base/random';
import type { Reproducer } from '../input/types';
import type { ComponentSource } from '../toolchain/builder';
import type { Toolchain } from '../toolchain/types';
import type { Calibrations } from './ranking/confidence';
import type { Weights } from './ranking/formula';
import type { Session } from './session';
import type { Chain, Witness } from './stages/types';

/** A command that a reproducer can name, such as `opt`. */
export interface Compiler {
  readonly name: CompilerName;
  readonly family: Toolchain['family'];
  /** The optimisation levels to try, in order, when a reproducer names no flags. */
  readonly usualLevels: readonly string[];
  /** What to try before those: the passes that the reproducer's text names. */
  namedFlags?(reproducer: Reproducer, toolchain: Toolchain, session: Session): Promise<string[][]>;
  /** The flag for the target that these flags need, where they name none and the default one refuses them. */
  impliedTarget?(
    reproducer: Reproducer,
    args: string[],
    toolchain: Toolchain,
    session: Session,
  ): Promise<string | undefined>;
  /** The same flags without optimisation. */
  unoptimised(args: readonly string[]): string[];
  /** The flags with which it prints its output as text, or as IR where it has the choice. */
  textFlags(asIr?: boolean): string[];
  /** Throws a `bad-input` error when the source does not parse or a flag is unknown. */
  open(reproducer: Reproducer, args: string[], toolchain: Toolchain, session: Session): Promise<Chain>;
  /** C or C++ after the preprocessor, with its line markers. */
  preprocess?(reproducer: Reproducer, args: string[], toolchain: Toolchain, session: Session): Promise<string>;
}

/** A part of a compiler that can be at fault, and that can be instrumented. */
export interface Component extends ComponentSource {
  readonly compiler: CompilerName;
  /** Where its regression tests lie, from the source root. */
  readonly testFolders: readonly string[];
  /** The files whose edit needs no other tool to be rebuilt for a fault in this one. */
  readonly ownFiles?: RegExp;
  /** How the code that it compiles is read. */
  readonly ir: {
    /** At most `count` small edits of an input. */
    smallEdits(input: string, count: number, random: Random): Witness[] | Promise<Witness[]>;
    /** The input without the names that its author chose, where passes call things as its language does. */
    keywords?(input: string): string;
    /** Matches where each function starts in a dump around a step. */
    functionStart?: RegExp;
  };
  /** The weight of each signal in the ranking. `npm run bench -- --fit` checks them. */
  readonly weights: Weights;
  /** Absent where too few bugs are known to say how often a ranking is right. A report then gives no chances. */
  readonly chances?: Calibrations;
  /** From 1 for the folders that hold passes, down to 0 for support code. Never about a single file. */
  layer(path: string, sourceRoot: string | undefined): number;
  /** Names of the functions at which a pass starts. Code that runs only before the first of them is no suspect. */
  readonly passEntries?: RegExp;
  /** Names of the functions that only build what their caller asks for. Present where rejected code can be traced. */
  readonly constructors?: RegExp;
  /** Trials to spend on evidence when the user names no budget, where they cost more than usual. */
  readonly budget?: number;
  /** The share of the budget that goes to small edits of the input, even where branches can be flipped. */
  readonly shareOfWitnesses?: number;
  /** An input that its passes change under `args`, or else at -O2, with which `prepare` checks the tool. */
  readonly sample: { language: Reproducer['language']; text: string; args?: string[] };
}
