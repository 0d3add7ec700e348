// Defines one try at reproducing a failure, and varies it.
import type { Diagnostic } from '../../base/diagnostics';
import { unless } from '../../base/diagnostics/errors';
import type { Reproducer } from '../../input/types';
import type { Toolchain } from '../../toolchain/types';
import type { Diagnosis, Judge } from '../judges/judge';
import type { Session } from '../session';
import { openChain } from '../stages/open';
import type { Chain, Compiled } from '../stages/types';

/** One candidate under one set of flags, compiled once. */
export interface Attempt {
  reproducer: Reproducer;
  args: string[];
  toolchain: Toolchain;
  /** The operation's own, or one with a longer time limit for a slow input. All later work on the attempt uses it. */
  session: Session;
  chain: Chain;
  /** The chain is the user's command as one step. */
  isLiteral?: boolean;
  compiled: Compiled;
  /** `compiled` hangs, and that needs no second run to confirm it. */
  isSeenTwice?: boolean;
  /** The uninstrumented build, where `compiled` is its output, and the judge that found that wrong. */
  quickly?: { toolchain: Toolchain; diagnosis: Diagnosis };
  diagnostics?: Diagnostic[];
}

export type Uncompiled = Omit<Attempt, 'compiled'>;

export interface Reproduction extends Attempt {
  judge: Judge;
  diagnostics: Diagnostic[];
}

/** The chain of an attempt whose source, flags or tools were changed. Undefined where the compiler refuses that. */
export async function reopened({ reproducer, args, toolchain, quickly, isLiteral, session }: Uncompiled) {
  const chain = await unless(['bad-input'], openChain(reproducer, args, quickly?.toolchain ?? toolchain, session));
  return isLiteral ? chain?.literal?.() : chain;
}

/** The same change to the flags of every source, for some may have their own. */
export function withFlags(
  { reproducer, args }: Pick<Attempt, 'reproducer' | 'args'>,
  change: (args: string[]) => string[],
) {
  const otherSources = reproducer.otherSources?.map((source) => ({
    ...source,
    args: source.args && change(source.args),
  }));
  return { reproducer: { ...reproducer, otherSources }, args: change(args) };
}
