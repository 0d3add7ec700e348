// Opens the chain of stages for a reproducer.
import type { Reproducer } from '../../input/types';
import type { Toolchain } from '../../toolchain/types';
import type { Session } from '../session';
import { withHeadersOnDisk } from './headers';
import { confineSources } from './includes';
import type { Chain } from './types';

/** The stages that compile a reproducer with these flags. */
export async function openChain(
  reproducer: Reproducer,
  args: string[],
  toolchain: Toolchain,
  session: Session,
): Promise<Chain> {
  const laidOut = withHeadersOnDisk(reproducer, args, session);
  confineSources(laidOut.reproducer, laidOut.args, session);
  return session.compilers.named(reproducer.compiler).open(laidOut.reproducer, laidOut.args, toolchain, session);
}
