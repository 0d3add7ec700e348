// What all parts of one operation share. Nothing in it changes but the count of runs and the errors of builds.
import type { RunContext } from '../base/process/context';
import type { CompilerName } from '../base/protocol/report';
import type { RunOptions } from '../base/protocol/requests';
import type { Judging } from '../input/case/judging';
import type { Toolchain } from '../toolchain/types';
import type { Compiler } from './component';

export interface Session extends RunContext {
  readonly options: RunOptions;
  readonly judging: Judging;
  readonly compilers: Compilers;
  readonly stats: { compilerRuns: number };
  /** What each assembler or linker that failed has said, in order. */
  readonly buildErrors: string[];
}

/** How the analysis reaches compilers without importing one. `operations/session.ts` supplies it. */
export interface Compilers {
  named(name: CompilerName): Compiler;
  /** The toolchain that the options choose for this compiler, brought up to date. */
  toolchainFor(name: CompilerName): Promise<Toolchain>;
  /** The toolchain with its checkout's own version of this tool, which is built if need be. */
  withHelper(toolchain: Toolchain, tool: string): Promise<Toolchain>;
  /** The toolchains of later releases. */
  newerThan(toolchain: Toolchain): Promise<Toolchain[]>;
  /** The one that the plain command runs. */
  stock(family: Toolchain['family']): Promise<Toolchain | undefined>;
  /** The optimised build that corresponds to an instrumented one, if this machine has it. */
  uninstrumented(toolchain: Toolchain): Promise<Toolchain | undefined>;
}

/** The time for a link, or for a build with sanitizers, which are the slow parts of a trial. */
export const buildSeconds = ({ timeoutSeconds }: Session) => 6 * timeoutSeconds;
