import { openChain } from '../stages/open';
import type { Chain, Compiled } from '../stages/types';
import type { Judge } from '../judges/judge';
import { FaultlineError } from '../../base/diagnostics/errors';
import type { Reproducer } from '../../input/types';
import type { Session } from '../session';
import type { Toolchain } from '../../toolchain/types';

/** One candidate under one set of flags, compiled once. */
export interface Attempt {
  reproducer: Reproducer;
  args: string[];
  toolchain: Toolchain;
  chain: Chain;
  /** The chain is the user's command as one step. */
  isLiteral?: boolean;
  compiled: Compiled;
  /** `compiled` was cut short in a loop, and a second compile is still telling whether that ends. */
  isHangAssumed?: boolean;
}

export type Uncompiled = Omit<Attempt, 'compiled'>;

export interface Reproduction extends Attempt {
  judge: Judge;
}

/** The chain of an attempt whose source, flags or tools were changed. Undefined where the compiler refuses that. */
export async function reopened({ reproducer, args, toolchain, isLiteral }: Uncompiled, session: Session) {
  try {
    const chain = await openChain(reproducer, args, toolchain, session);
    return isLiteral ? chain.literal?.() : chain;
  } catch (error) {
    if (error instanceof FaultlineError && error.kind === 'bad-input') return undefined;
    throw error;
  }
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
