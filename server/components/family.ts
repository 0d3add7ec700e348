// What a compiler project gives beyond its components: its toolchains and its test runner.
import type { Session } from '../analysis/session';
import type { Diagnostic } from '../base/diagnostics';
import type { Runner } from '../base/process/runner';
import type { FixResult } from '../base/protocol/fixes';
import type { CompilerName } from '../base/protocol/report';
import type { SetupChoice } from '../base/protocol/results';
import type { Reproducer } from '../input/types';
import type { BuildContext, Builder, FindHelpers, Manifest } from '../toolchain/builder';
import type { Toolchain } from '../toolchain/types';

export interface Family {
  /** The first that claims a request prepares it. */
  readonly builders: readonly Builder[];
  /** One toolchain for each major version on PATH, the usual one first. */
  stock(runner: Runner): Promise<Toolchain[]>;
  /** The optimised build that corresponds to an instrumented one, if this machine has it. */
  uninstrumented(toolchain: Toolchain, runner: Runner): Promise<Toolchain | undefined>;
  /** The compilers in a folder of the user's: a build's, or one that was unpacked. The system only adds helpers. */
  toolsIn(folder: string, reproducer: Reproducer, runner: Runner): Promise<Toolchain>;
  /** The commands that compile and link a project's C and C++. */
  drivers(toolchain: Toolchain): Record<'c' | 'cxx', string[]>;
  /** The shell command that makes a compiler in the user's own build folder, and where its tools then lie. */
  ownBuild(build: string, compiler: CompilerName): { command: string; tools: string };
  /** The ways to prepare the checkouts in or near these folders, the quickest first. */
  checkoutChoices(folders: string[]): Promise<SetupChoice[]>;
  /** The ways to prepare a toolchain that need no checkout in the workspace. */
  readonly otherChoices: readonly SetupChoice[];
  /** The program and flags of the reducer for a reproducer in IR. */
  irReducer?(reproducer: Reproducer, toolchain: Toolchain, session: Session): Promise<string[]>;
  /** Present where Faultline can run and write the project's regression tests. */
  readonly lit?: {
    /** Runs these tests, or folders of them, with the current tools, and those that fail once more with the baseline's. */
    run(
      tests: string[],
      manifest: Manifest,
      helpers: FindHelpers,
      context: BuildContext,
    ): Promise<Omit<NonNullable<FixResult['lit']>, 'directories'> & { diagnostics: Diagnostic[] }>;
    /** The test with new CHECK lines. Undefined where no script wrote the old ones. */
    updated(
      test: { text: string; extension: string },
      toolchain: Toolchain,
      session: Session,
    ): Promise<string | undefined>;
  };
}
